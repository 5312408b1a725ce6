/* The files that a last pass gathers from all pages. They take their names together, once all are whole. */
#ifndef DATASET_GATHERING_H
#define DATASET_GATHERING_H

#include <stdio.h>

#include "core/buffer.h"
#include "settings/settings.h"

typedef struct gathered_file {
    char *name; /* relative to the output folder */
    char *part; /* the path that it is written under */
    FILE *stream;
} gathered_file;

/* Start with {settings, folder, messages}. */
typedef struct gathering {
    const ocrprep_settings *settings;
    const char *folder;
    text_list *messages; /* lines for the user, such as what a layout left out */
    buffer pending;      /* see gathering_flush() */
    struct {
        gathered_file *items;
        size_t count, capacity;
    } files;
} gathering;

#define GATHERED_NAME_SIZE 64

/* Appends to the named file, which the first call makes, with its folders. `size` may be 0. */
ocrprep_status gathering_write(gathering *pass, const char *name, const void *bytes, size_t size, ocrprep_error *error);
/* Moves what was added to pass->pending to the end of the file with this name. */
ocrprep_status gathering_flush(gathering *pass, ocrprep_error *error, const char *name_format, ...) PRINTF_LIKE(3);
/* Says that no more will be appended, which saves a descriptor where files are many. */
ocrprep_status gathering_close(gathering *pass, const char *name, ocrprep_error *error);
/* For a file that a library writes: gives the path of a new, empty file, valid until the pass is freed. */
ocrprep_status gathering_reserve(gathering *pass, const char *name, const char **path, ocrprep_error *error);

/* Gives the files their names, the first made last. */
ocrprep_status gathering_publish(gathering *pass, ocrprep_error *error);
bool gathering_has(const gathering *pass, const char *name);
/* Removes the files that were not published. */
void gathering_free(gathering *pass);

#endif
