/* --text-from: transcriptions from a PDF's text layer, from word boxes, or by crop name. */
#ifndef LABELS_TEXT_SOURCE_H
#define LABELS_TEXT_SOURCE_H

#include "core/page.h"
#include "settings/settings.h"

typedef struct text_source text_source;

/* *source is NULL if the settings name none. `settings` must outlive it. */
ocrprep_status text_source_new(const ocrprep_settings *settings, text_source **source, ocrprep_error *error);
void text_source_free(text_source *source);

/* Gives each region that is not skipped its `text` and `text_origin`, or no text and a `doubt`. Call it before
 * cropping, but with each region's `crop` named: as the labels had it, or else as it is about to be written.
 * `path` is where the page's file can be opened, and `image` its displayed pixels. Does nothing for a NULL source.
 * Several threads may call it at once. */
ocrprep_status text_source_apply(const text_source *source, const char *path, ocrprep_view image, ocrprep_page *page,
                                 ocrprep_error *error);

#endif
