/* --text-from: transcriptions from a PDF's text layer, from word boxes, or by crop name. */
#ifndef LABELS_TEXTS_TEXT_SOURCE_H
#define LABELS_TEXTS_TEXT_SOURCE_H

#include "codecs/document.h"
#include "core/page.h"
#include "net/builtin.h"
#include "settings/settings.h"

typedef struct text_source text_source;

/* *source is NULL if the settings name none. */
ocrprep_status text_source_new(const ocrprep_settings *settings, text_source **source, ocrprep_error *error);
/* Says that the run has a single input file, to which word boxes that name no image then belong. */
void text_source_expect_one_input(text_source *source);
/* Names a file or folder that the user gave as an input. */
ocrprep_status text_source_add_input(text_source *source, const char *path, ocrprep_error *error);
/* A hash of the texts that the pages of this file can be given. */
uint64_t text_source_stamp(const text_source *source, const char *path);
/* Whether the texts go by the names of crops, and not by where they stand. */
bool text_source_is_by_crop(const text_source *source);
void text_source_free(text_source *source);

/* Gives each region that is not skipped its `text` and `text_origin`, or else a `doubt` unless it had a text already.
 * Call it before cropping, but with each region's `crop` named: as the labels had it, or as it is about to be written.
 * `image` and `facts` are what document_read() gave. Several threads may call it at once. */
ocrprep_status text_source_fill(text_source *source, builtin *networks, const ocrprep_document *document,
                                const page_facts *facts, ocrprep_view image, ocrprep_page *page, ocrprep_error *error);
/* After a run that did all of its pages itself: fails if the source was for none of them, and adds a message if a part
 * of a list went unused. `source` may be NULL. */
ocrprep_status text_source_finish(const text_source *source, text_list *messages, ocrprep_error *error);

#endif
