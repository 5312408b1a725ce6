/* Writing and removing the files of an output folder. */
#ifndef DATASET_FOLDER_STORED_FILES_H
#define DATASET_FOLDER_STORED_FILES_H

#include <stdbool.h>

#include "core/buffer.h"

/* A file is written under its name plus this, and renamed once it is whole. */
#define PART_SUFFIX ".part"
/* And the last pass adds this to the name of a crop that repeats another. */
#define DUPLICATE_SUFFIX ".duplicate"

/* Names come from journals, and a folder may come from anyone. */
bool stored_name_is_inside(const char *name);
/* Writes a file in one step, so that its name never shows half of it, and makes its folders. */
ocrprep_status stored_file_write(const char *folder, const char *path, const buffer *bytes, ocrprep_error *error);
/* Removes each file of a list with tabs between, also under those suffixes, and the folders that this leaves empty. */
ocrprep_status stored_files_remove(const char *folder, const char *paths, ocrprep_error *error);

#endif
