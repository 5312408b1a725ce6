/* A tree laid out in the array itself: an entry is followed by its two halves, split across their longer side. */
#include "geometry/bounds_index.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "geometry/oriented_box.h"

ocrprep_status bounds_index_add(bounds_index *index, bounds area, size_t id, ocrprep_error *error)
{
    indexed_bounds *entry = LIST_ADD(index);
    if (!entry)
        return FAIL_MEMORY(error);
    *entry = (indexed_bounds){.own = area, .id = id};
    return OCRPREP_OK;
}

static int compare_middles(const void *first, const void *second, void *by_x)
{
    const indexed_bounds *a = first, *b = second;
    float difference = *(bool *)by_x ? a->own.left + a->own.right - b->own.left - b->own.right
                                     : a->own.top + a->own.bottom - b->own.top - b->own.bottom;
    return difference != 0 ? ORDER(difference, 0) : ORDER(a->id, b->id);
}

static void build(indexed_bounds *entries, size_t count)
{
    if (count == 0)
        return;
    bounds family = entries[0].own;
    for (size_t i = 1; i < count; i++)
        family = bounds_union(family, entries[i].own);
    bool by_x = family.right - family.left > family.bottom - family.top;
    qsort_r(entries, count, sizeof *entries, compare_middles, &by_x);
    entries[0].family = family;
    entries[0].family_count = count;
    size_t half = (count - 1) / 2;
    build(entries + 1, half);
    build(entries + 1 + half, count - 1 - half);
}

void bounds_index_build(bounds_index *index)
{
    build(index->items, index->count);
}

bool bounds_query_next(bounds_query *query, size_t *id)
{
    while (query->position < query->index->count) {
        const indexed_bounds *entry = &query->index->items[query->position];
        query->position += bounds_meet(entry->family, query->area) ? 1 : entry->family_count;
        if (bounds_meet(entry->own, query->area)) {
            *id = entry->id;
            return true;
        }
    }
    return false;
}

void bounds_index_free(bounds_index *index)
{
    free(index->items);
    *index = (bounds_index){0};
}
