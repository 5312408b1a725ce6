/* Whole files and paths. Errors in reading leave the path for the caller to add; errors in writing name it. */
#ifndef CORE_FILE_H
#define CORE_FILE_H

#include <sys/stat.h>

#include "core/buffer.h"
#include "core/text.h"

/* Appends the file to `out`; OCRPREP_TOO_LARGE if it has more than `limit` bytes. */
ocrprep_status file_read(const char *path, size_t limit, buffer *out, ocrprep_error *error);
ocrprep_status file_read_descriptor(int descriptor, size_t limit, buffer *out, ocrprep_error *error);

/* Writes every byte, or fails. `name` is for the message. */
ocrprep_status file_write_descriptor(int descriptor, const char *name, const void *bytes, size_t size,
                                     ocrprep_error *error);

/* Like `mkdir -p`. */
ocrprep_status folder_make(const char *path, ocrprep_error *error);
/* Adds the names in a folder, in no order. One that is missing, or closed to this user, has none. */
ocrprep_status folder_list(const char *path, text_list *names, ocrprep_error *error);
bool path_is_folder(const char *path);
/* It needs no memory, so a lack of that cannot hide the file. `facts` may be NULL. */
bool folder_holds(const char *folder, const char *name, struct stat *facts);
/* Whether errno says that a path leads nowhere or is closed to this user, rather than that the system failed. */
bool errno_is_absence(void);

/* The part after the last slash. */
const char *path_name(const char *path);
/* The name's last dot and what follows, or the empty end of the path. */
const char *path_extension(const char *path);
/* New strings, or NULL if memory ran out. An absolute `name` stands alone; the folder of a bare name is ".". */
char *path_join(const char *folder, const char *name);
char *path_folder(const char *path);

#endif
