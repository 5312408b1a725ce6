/* The files that a last pass gathers from all pages. They take their names together, once all are whole. */
#ifndef DATASET_LAYOUTS_INDEX_FILES_H
#define DATASET_LAYOUTS_INDEX_FILES_H

#include <stdio.h>

#include "core/buffer.h"
#include "settings/settings.h"

typedef struct index_file {
    char *name; /* relative to the output folder */
    char *part; /* the path that it is written under */
    FILE *stream;
} index_file;

/* Start with {settings, folder, messages}. */
typedef struct index_files {
    const ocrprep_settings *settings;
    const char *folder;
    text_list *messages; /* lines for the user, such as what a layout left out */
    buffer pending;      /* see index_flush() */
    struct {
        index_file *items;
        size_t count, capacity;
    } files;
} index_files;

#define INDEX_NAME_SIZE 64

/* Appends to the named file, which the first call makes, with its folders. `size` may be 0. */
ocrprep_status index_write(index_files *pass, const char *name, const void *bytes, size_t size, ocrprep_error *error);
/* Moves what was added to pass->pending to the end of the file with this name. */
ocrprep_status index_flush(index_files *pass, ocrprep_error *error, const char *name_format, ...) PRINTF_LIKE(3);
/* Says that no more will be appended, which saves a descriptor where files are many. */
ocrprep_status index_close(index_files *pass, const char *name, ocrprep_error *error);
/* For a file that a library writes: gives the path of a new, empty file, valid until the pass is freed. */
ocrprep_status index_reserve(index_files *pass, const char *name, const char **path, ocrprep_error *error);

/* Gives the files their names, the first made last. */
ocrprep_status index_publish(index_files *pass, ocrprep_error *error);
bool index_has(const index_files *pass, const char *name);
/* Removes the files that were not published. */
void index_files_free(index_files *pass);

#endif
