#include "store/disk_table.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "store/disk.h"

#define FIRST_CAPACITY 1024

/* Open addressing. A hole in the file reads as key 0, which marks a free slot. */
typedef struct slot {
    uint64_t key;
    char value[DISK_TABLE_MAX_VALUE];
} slot;

static size_t slot_size(const disk_table *table)
{
    return sizeof(uint64_t) + table->value_size;
}

static ocrprep_status read_slot(const disk_table *table, uint64_t index, slot *found, ocrprep_error *error)
{
    *found = (slot){0};
    if (TEMP_FAILURE_RETRY(pread(table->descriptor, found, slot_size(table), (off_t)(index * slot_size(table)))) < 0)
        return FAIL_ERRNO(error, "cannot read a scratch file in %s", table->folder);
    return OCRPREP_OK;
}

/* The key's slot, or the free one where it belongs. */
static ocrprep_status find(const disk_table *table, uint64_t key, uint64_t *index, slot *found, ocrprep_error *error)
{
    for (*index = key % table->capacity;; *index = (*index + 1) % table->capacity) {
        TRY(read_slot(table, *index, found, error));
        if (found->key == 0 || found->key == key)
            return OCRPREP_OK;
    }
}

static ocrprep_status store(disk_table *table, uint64_t key, const void *value, ocrprep_error *error)
{
    uint64_t index;
    slot place;
    TRY(find(table, key, &index, &place, error));
    table->count += place.key == 0;
    place.key = key;
    memcpy(place.value, value, table->value_size);
    size_t size = slot_size(table);
    errno = ENOSPC; /* for a short write */
    if (TEMP_FAILURE_RETRY(pwrite(table->descriptor, &place, size, (off_t)(index * size))) != (ssize_t)size)
        return FAIL_ERRNO(error, "cannot write a scratch file in %s", table->folder);
    return OCRPREP_OK;
}

static ocrprep_status grow(disk_table *table, ocrprep_error *error)
{
    disk_table larger = {table->folder, table->value_size};
    TRY(disk_scratch(table->folder, &larger.descriptor, error));
    larger.capacity = MAX(4 * table->capacity, FIRST_CAPACITY);
    ocrprep_status status = OCRPREP_OK;
    for (uint64_t index = 0; index < table->capacity && status == OCRPREP_OK; index++) {
        slot old;
        status = read_slot(table, index, &old, error);
        if (status == OCRPREP_OK && old.key != 0)
            status = store(&larger, old.key, old.value, error);
    }
    disk_table_free(status == OCRPREP_OK ? table : &larger);
    if (status == OCRPREP_OK)
        *table = larger;
    return status;
}

ocrprep_status disk_table_get(const disk_table *table, uint64_t key, void *value, ocrprep_error *error)
{
    uint64_t index;
    slot found = {0};
    if (table->capacity > 0)
        TRY(find(table, MAX(key, 1), &index, &found, error));
    memcpy(value, found.value, table->value_size);
    return OCRPREP_OK;
}

ocrprep_status disk_table_put(disk_table *table, uint64_t key, const void *value, ocrprep_error *error)
{
    if (2 * table->count >= table->capacity)
        TRY(grow(table, error));
    return store(table, MAX(key, 1), value, error);
}

void disk_table_free(disk_table *table)
{
    if (table->capacity > 0)
        close(table->descriptor);
    table->count = table->capacity = 0;
}
