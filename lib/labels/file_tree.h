#ifndef LABELS_FILE_TREE_H
#define LABELS_FILE_TREE_H

#include "core/error.h"

/* For a folder, OCRPREP_END passes over what is in it. */
typedef ocrprep_status tree_visitor(void *context, const char *path, bool is_folder, ocrprep_error *error);

/* Visits `path` and every folder and regular file under it that is not hidden, in the order of their names' bytes. */
ocrprep_status file_tree_visit(const char *path, tree_visitor *visit, void *context, ocrprep_error *error);

#endif
