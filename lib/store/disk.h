/* The calls that change the disk. They ask no questions: store.h and its siblings decide what may be changed. */
#ifndef STORE_DISK_H
#define STORE_DISK_H

#include "core/buffer.h"

#define EDITED_SUFFIX ".edited"

/* A file that is being written under a hidden name, beside the one that it will have. Start with {0}. */
typedef struct partial_file {
    char *path;     /* the name that it will have */
    char *partial;  /* the one that it has; NULL once it is renamed */
    int descriptor; /* -1 once it is closed */
    buffer waiting; /* small writes, joined */
} partial_file;

/* The hidden name depends only on the path and on `writer`, so the next run takes over what a killed one left, while
 * writers that differ can work side by side. A new string, or NULL if memory ran out. */
char *partial_path(const char *path, uint64_t writer);
bool name_is_partial(const char *name);
/* Makes the file and its folders. It is to be freed also after a failure. */
ocrprep_status partial_open(partial_file *file, const char *path, uint64_t writer, ocrprep_error *error);
/* For a file that the user named, in a folder that exists. A link is followed, and the file that is replaced hands on
 * its permissions. A device or a pipe cannot be replaced, so it gets the bytes as they come, and `partial` stays NULL.
 */
ocrprep_status partial_open_named(partial_file *file, const char *path, ocrprep_error *error);
ocrprep_status partial_append(partial_file *file, const void *bytes, size_t size, ocrprep_error *error);
/* Appends the last bytes, which may be none, and closes the file. It does nothing to one that is closed. */
ocrprep_status partial_close(partial_file *file, const void *bytes, size_t size, ocrprep_error *error);
/* Gives a closed file its name, in one step. */
ocrprep_status partial_rename(partial_file *file, ocrprep_error *error);
/* Removes a file that was not renamed. */
void partial_free(partial_file *file);

/* All of those steps, for a file that is whole in memory. */
ocrprep_status disk_replace(const char *path, const void *bytes, size_t size, ocrprep_error *error);
/* These two do nothing if there is no such file. */
ocrprep_status disk_rename(const char *path, const char *new_path, ocrprep_error *error);
ocrprep_status disk_remove(const char *path, ocrprep_error *error);
/* Removes the folders between `root` and the path, the deepest first, for as long as they are empty. */
void disk_prune(const char *root, const char *path);
void disk_remove_if_empty(const char *folder);
/* Renames a file to NAME.edited, or to NAME.edited-2 and so on if that is taken. The caller frees *kept. */
ocrprep_status disk_set_aside(const char *path, char **kept, ocrprep_error *error);

/* Opens a file in order to append to it, makes it if it is missing, and waits for its lock, which closing releases. */
ocrprep_status disk_lock(const char *path, int *descriptor, ocrprep_error *error);
/* An empty file with no name, to read and write. */
ocrprep_status disk_scratch(const char *folder, int *descriptor, ocrprep_error *error);

/* Waits until one file, or one folder's list of names, is on the disk. */
ocrprep_status disk_sync(const char *path, ocrprep_error *error);
/* The same for all of the folder's file system, which is far quicker than a wait for each of many files. */
ocrprep_status disk_sync_all(const char *folder, ocrprep_error *error);

#endif
