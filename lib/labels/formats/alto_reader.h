/* Reads ALTO, versions 1 to 4. */
#ifndef LABELS_FORMATS_ALTO_READER_H
#define LABELS_FORMATS_ALTO_READER_H

#include "labels/label_file.h"

bool alto_recognise(const char *text);
ocrprep_status alto_read(label_file *file, ocrprep_error *error);

#endif
