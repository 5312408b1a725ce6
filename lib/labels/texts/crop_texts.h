/* Texts that another program read from our crops: lines of crop name, tab, text, and perhaps a tab and a score. */
#ifndef LABELS_TEXTS_CROP_TEXTS_H
#define LABELS_TEXTS_CROP_TEXTS_H

#include "core/page.h"
#include "labels/label_file.h"

/* Fills the JSON object `texts` from the file's text. On failure `file->line` is where the fault lies. */
ocrprep_status crop_texts_read(label_file *file, json_t *texts, ocrprep_error *error);
ocrprep_status crop_texts_apply(const json_t *texts, ocrprep_page *page, ocrprep_error *error);

#endif
