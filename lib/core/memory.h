/* Allocation with checked sizes. All of it is released by free(). */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "ocrprep/core.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
/* -1, 0 or 1, for sorting. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_floats(const void *a, const void *b)
{
    return ORDER(*(const float *)a, *(const float *)b);
}

/* False if the product overflows. */
static inline bool size_multiply(size_t a, size_t b, size_t *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

/* NULL only on overflow or lack of memory: a count of 0 succeeds. */
void *alloc_array(size_t count, size_t item_size);
void *alloc_zeroed(size_t count, size_t item_size);
/* On a 64-byte boundary. */
void *alloc_aligned(size_t count, size_t item_size);

/* Grows the array whose pointer is at `items` to hold `needed` items. False, with the array intact, on failure. */
bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* For a struct with `items`, `count` and `capacity`: appends a zeroed item and is its address, or NULL. */
#define LIST_ADD(list) list_add(&(list)->items, &(list)->count, &(list)->capacity, sizeof *(list)->items)
void *list_add(void *items, size_t *count, size_t *capacity, size_t item_size);

#endif
