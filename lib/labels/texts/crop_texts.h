/* Texts for our crops, listed by name: lines of crop name, tab, text, and perhaps a tab and a score or a verdict. */
#ifndef LABELS_TEXTS_CROP_TEXTS_H
#define LABELS_TEXTS_CROP_TEXTS_H

#include "core/page.h"
#include "labels/label_file.h"

typedef struct crop_texts crop_texts;

/* Reads the file's text. On failure `file->line` is where the fault lies. The caller frees *texts, even then. */
ocrprep_status crop_texts_read(label_file *file, crop_texts **texts, ocrprep_error *error);
/* Several threads may call it at once. */
ocrprep_status crop_texts_apply(crop_texts *texts, ocrprep_page *page, ocrprep_error *error);
/* How many crops the list names, and how many of those have been given their text. */
void crop_texts_count(const crop_texts *texts, size_t *listed, size_t *used);
void crop_texts_free(crop_texts *texts);

#endif
