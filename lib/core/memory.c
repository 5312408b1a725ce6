#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#include "core/os.h"

#define CACHE_LINE 64

/* No object can be larger than a difference of pointers. */
static bool total_size(size_t count, size_t item_size, size_t *size)
{
    return size_multiply(count, item_size, size) && *size <= PTRDIFF_MAX;
}

void ocrprep_free(void *memory)
{
    free(memory);
}

void *alloc_array(size_t count, size_t item_size)
{
    size_t size;
    if (!total_size(count, item_size, &size))
        return NULL;
    void *memory = malloc(MAX(size, 1));
    prefer_huge_pages(memory, size);
    return memory;
}

void *alloc_zeroed(size_t count, size_t item_size)
{
    size_t size;
    return total_size(count, item_size, &size) ? calloc(MAX(size, 1), 1) : NULL;
}

void *alloc_aligned(size_t count, size_t item_size)
{
    size_t size;
    void *memory;
    if (!total_size(count, item_size, &size) || posix_memalign(&memory, CACHE_LINE, MAX(size, 1)) != 0)
        return NULL;
    return memory;
}

bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    size_t grown = MAX(needed, MAX(*capacity * 2, 4));
    void *array;
    memcpy(&array, items, sizeof array); /* `items` points at a pointer of any type */
    array = reallocarray(array, grown, item_size);
    if (!array)
        return false;
    memcpy(items, &array, sizeof array);
    *capacity = grown;
    return true;
}

void *list_add(void *items, size_t *count, size_t *capacity, size_t item_size)
{
    if (!array_reserve(items, capacity, *count + 1, item_size))
        return NULL;
    char *array;
    memcpy(&array, items, sizeof array);
    return memset(array + (*count)++ * item_size, 0, item_size);
}
