/* The names of YOLO's classes, which are in a file of their own. */
#ifndef LABELS_FOLDERS_CLASS_NAMES_H
#define LABELS_FOLDERS_CLASS_NAMES_H

#include "core/text.h"

#define CLASS_LIST "classes.txt"

/* Adds the names, by number, from the list that lies beside the label file or above its folder "labels". With no such
 * list it adds none. `encoding` may be NULL. */
ocrprep_status class_names_read(const char *label_path, const char *encoding, text_list *names, ocrprep_error *error);

#endif
