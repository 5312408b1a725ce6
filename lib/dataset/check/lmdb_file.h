/* Looking keys up in an LMDB file. LMDB's own library maps the file and trusts every offset in it, so that a damaged
 * one kills the process. This reader checks them. It knows the files of 64-bit, little-endian machines. */
#ifndef DATASET_CHECK_LMDB_FILE_H
#define DATASET_CHECK_LMDB_FILE_H

#include "core/buffer.h"

typedef struct lmdb_file {
    int descriptor;
    size_t page_size;
    uint64_t page_count, root, key_count;
    uint8_t *page; /* room for one */
} lmdb_file;

/* Close the file also after a failure. */
ocrprep_status lmdb_file_open(const char *path, lmdb_file *file, ocrprep_error *error);
void lmdb_file_close(lmdb_file *file);
/* Replaces `value`, whose `data` is NULL only if the key is absent. */
ocrprep_status lmdb_file_get(lmdb_file *file, const char *key, buffer *value, ocrprep_error *error);

#endif
