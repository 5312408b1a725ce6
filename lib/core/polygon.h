/* Owned runs of points: outlines, baselines and bands. Start with {0}. */
#ifndef CORE_POLYGON_H
#define CORE_POLYGON_H

#include "ocrprep/core.h"

typedef struct polygon {
    ocrprep_point *items;
    size_t count, capacity;
} polygon;

ocrprep_status polygon_add(polygon *shape, ocrprep_point point, ocrprep_error *error);
/* Replaces the points with a copy of these. */
ocrprep_status polygon_set(polygon *shape, const ocrprep_point *points, size_t count, ocrprep_error *error);
void polygon_free(polygon *shape);

#endif
