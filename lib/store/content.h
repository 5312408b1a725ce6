/* A file's content as one number. Sizes and times are never trusted to tell whether a file has changed. */
#ifndef STORE_CONTENT_H
#define STORE_CONTENT_H

#include "core/error.h"

/* No content hashes to any of these. */
enum {
    CONTENT_NONE = 0,    /* there is no such file */
    CONTENT_UNKNOWN = 1, /* there is one, but it is no regular file, is closed to us, or was never hashed */
    CONTENT_OTHER = 2,   /* in a record: whatever the file has, it is not what was written */
};

uint64_t content_of_bytes(const void *bytes, size_t size);
/* Follows links. It fails only if the system does, as in an error of the disk. */
ocrprep_status content_of_file(const char *path, uint64_t *content, ocrprep_error *error);

#endif
