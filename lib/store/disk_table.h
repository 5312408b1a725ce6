/* A hash table in a scratch file, for what must be known of every page without memory growing with the batch. */
#ifndef STORE_DISK_TABLE_H
#define STORE_DISK_TABLE_H

#include "core/error.h"

#define DISK_TABLE_MAX_VALUE 152 /* bytes */

/* Start with {.folder, .value_size}. The file is made in `folder` on first use, and has no name. One thread at a time.
 */
typedef struct disk_table {
    const char *folder;
    size_t value_size;
    int descriptor;
    uint64_t count, capacity;
} disk_table;

/* `key` is a hash. An absent value reads as zeros. */
ocrprep_status disk_table_get(const disk_table *table, uint64_t key, void *value, ocrprep_error *error);
ocrprep_status disk_table_put(disk_table *table, uint64_t key, const void *value, ocrprep_error *error);
void disk_table_free(disk_table *table);

#endif
