/* Where a format has no room for origin tags, they go in a hidden file beside the labels, one to a line:
 * ".gt_a.txt.origins" for "gt_a.txt". */
#ifndef LABELS_FOLDERS_ORIGIN_FILE_H
#define LABELS_FOLDERS_ORIGIN_FILE_H

#include "labels/label_file.h"

/* A new string, or NULL if memory ran out. */
char *origin_file_path(const char *label_path);
/* Gives each text of the file's pages the origin that is listed for it, if there is such a list. */
ocrprep_status origin_file_apply(label_file *file, ocrprep_error *error);

#endif
