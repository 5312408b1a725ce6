/* ICDAR's rows as people keep them in a spreadsheet: under a row of names, in any order, and among other columns. */
#ifndef LABELS_FORMATS_NAMED_COLUMNS_H
#define LABELS_FORMATS_NAMED_COLUMNS_H

#include "labels/label_file.h"

/* How many coordinates the text's first row names: 8, 4, or 0 if it is no such row. */
size_t named_columns_count(const char *text);
ocrprep_status named_columns_read(label_file *file, ocrprep_error *error);

#endif
