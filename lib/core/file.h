/* Whole files and paths. Errors in reading leave the path for the caller to add; errors in writing name it. */
#ifndef CORE_FILE_H
#define CORE_FILE_H

#include "core/buffer.h"

/* Appends the file to `out`; OCRPREP_TOO_LARGE if it has more than `limit` bytes. */
ocrprep_status file_read(const char *path, size_t limit, buffer *out, ocrprep_error *error);
ocrprep_status file_read_descriptor(int descriptor, size_t limit, buffer *out, ocrprep_error *error);

/* Writes every byte, or fails. `name` is for the message. */
ocrprep_status file_write_descriptor(int descriptor, const char *name, const void *bytes, size_t size,
                                     ocrprep_error *error);
/* Writes in place, and removes a regular file that it could not finish. */
ocrprep_status file_write(const char *path, const void *bytes, size_t size, ocrprep_error *error);

/* Like `mkdir -p`. */
ocrprep_status folder_make(const char *path, ocrprep_error *error);
bool path_is_folder(const char *path);

/* The part after the last slash. */
const char *path_name(const char *path);
/* The name's last dot and what follows, or the empty end of the path. */
const char *path_extension(const char *path);
/* New strings, or NULL if memory ran out. An absolute `name` stands alone; the folder of a bare name is ".". */
char *path_join(const char *folder, const char *name);
char *path_folder(const char *path);

#endif
