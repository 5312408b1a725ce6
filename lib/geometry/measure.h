/* Measuring points, bounds and closed polygons. A polygon's first point is not repeated at its end; y runs down. */
#ifndef GEOMETRY_MEASURE_H
#define GEOMETRY_MEASURE_H

#include "ocrprep/core.h"

typedef struct bounds {
    float left, top, right, bottom;
} bounds;

/* Positive if a, b, c turn clockwise on screen: twice their triangle's area. */
static inline double point_turn(ocrprep_point a, ocrprep_point b, ocrprep_point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static inline bool point_equal(ocrprep_point a, ocrprep_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline ocrprep_point point_between(ocrprep_point from, ocrprep_point to, float share)
{
    return (ocrprep_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

double point_distance(ocrprep_point a, ocrprep_point b);
/* Of length 1; to the right if the points are the same. */
ocrprep_point direction_between(ocrprep_point from, ocrprep_point to);

bool bounds_meet(bounds a, bounds b);
bounds bounds_union(bounds a, bounds b);

/* All zero for no points. */
bounds polygon_bounds(const ocrprep_point *points, size_t count);
/* Positive if the points run clockwise on screen. */
double polygon_signed_area(const ocrprep_point *points, size_t count);
double polygon_area(const ocrprep_point *points, size_t count);
double polygon_perimeter(const ocrprep_point *points, size_t count);
/* By the even-odd rule. A point on an edge may fall either way. */
bool polygon_contains(const ocrprep_point *points, size_t count, ocrprep_point point);
/* The area common to two polygons, convex or not, in either direction. Neither may cross itself. */
double polygon_overlap(const ocrprep_point *a, size_t a_count, const ocrprep_point *b, size_t b_count);

void polygon_reverse(ocrprep_point *points, size_t count);
/* Drops each point that equals the one before it, and a last that equals the first. Returns how many are left. */
size_t polygon_drop_repeats(ocrprep_point *points, size_t count);

#endif
