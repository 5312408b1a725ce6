/* Finds the rectangles that meet a given one, without looking at them all. */
#ifndef GEOMETRY_BOUNDS_INDEX_H
#define GEOMETRY_BOUNDS_INDEX_H

#include "geometry/measure.h"

typedef struct indexed_bounds {
    bounds own;
    bounds family; /* of this entry and those below it in the tree */
    size_t family_count;
    size_t id;
} indexed_bounds;

/* Start with {0}, add every rectangle, then build. */
typedef struct bounds_index {
    indexed_bounds *items;
    size_t count, capacity;
} bounds_index;

ocrprep_status bounds_index_add(bounds_index *index, bounds area, size_t id, ocrprep_error *error);
void bounds_index_build(bounds_index *index);
void bounds_index_free(bounds_index *index);

/* Start with {.index = ..., .area = ...}, and call bounds_query_next() until it is false. */
typedef struct bounds_query {
    const bounds_index *index;
    bounds area;
    size_t position;
} bounds_query;

bool bounds_query_next(bounds_query *query, size_t *id);

#endif
