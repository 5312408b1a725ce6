/* Files for fuzzers whose input stands for a folder: each file follows a line "==> NAME". */
#ifndef SUPPORT_FOLDERS_H
#define SUPPORT_FOLDERS_H

#include "core/buffer.h"

/* Says whether to write a file. */
typedef bool file_filter(const char *name, const uint8_t *bytes, size_t size);

/* Writes the input's files into `folder`, but for those whose names could lead out of it. `wanted` may be NULL. */
void folder_unpack(const char *folder, const uint8_t *bytes, size_t size, file_filter *wanted);
void folder_remove(const char *folder);

/* A path that reads as these bytes, until the next call. */
const char *path_of_bytes(const uint8_t *bytes, size_t size);

#endif
