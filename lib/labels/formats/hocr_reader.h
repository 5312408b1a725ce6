/* Reads hOCR, also where it is not XML. */
#ifndef LABELS_FORMATS_HOCR_READER_H
#define LABELS_FORMATS_HOCR_READER_H

#include "labels/label_file.h"

bool hocr_recognise(const char *text);
ocrprep_status hocr_read(label_file *file, ocrprep_error *error);

#endif
