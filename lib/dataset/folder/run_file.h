/* DIR/run.json: the folder's format, and the settings and engine that fill it. */
#ifndef DATASET_FOLDER_RUN_FILE_H
#define DATASET_FOLDER_RUN_FILE_H

#include "labels/own_folder.h"
#include "settings/settings.h"

ocrprep_status run_file_write(const char *folder, const ocrprep_settings *settings, uint64_t engine,
                              ocrprep_error *error);
/* Refuses settings that would give other results, and names them. Another engine only adds to `warnings`. */
ocrprep_status run_file_check(const char *folder, const ocrprep_settings *settings, uint64_t engine,
                              text_list *warnings, ocrprep_error *error);
/* Raises the format of a folder that has been upgraded. */
ocrprep_status run_file_upgrade(const char *folder, ocrprep_error *error);
/* The recorded settings, as a new object. */
ocrprep_status run_file_load(const char *folder, ocrprep_settings **settings, ocrprep_error *error);

#endif
