/* Reads Label Studio's tasks, with their annotations or predictions. */
#ifndef LABELS_FORMATS_LABEL_STUDIO_READER_H
#define LABELS_FORMATS_LABEL_STUDIO_READER_H

#include "labels/label_file.h"

/* The OCR template's name for the field that holds the text. */
#define TEXT_CONTROL "transcription"

bool label_studio_recognise(const char *text);
ocrprep_status label_studio_read(label_file *file, ocrprep_error *error);

#endif
