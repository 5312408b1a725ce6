/* Convex hulls and the rectangles that fit them. Coordinates must be finite. */
#ifndef GEOMETRY_HULL_H
#define GEOMETRY_HULL_H

#include "core/polygon.h"

/* Replaces `hull`, which may not hold `points`: clockwise on screen from the leftmost point, no three in a line. */
ocrprep_status convex_hull(const ocrprep_point *points, size_t count, polygon *hull, ocrprep_error *error);

typedef struct rectangle {
    ocrprep_point corners[4]; /* clockwise on screen, from any corner */
    float length, thickness;  /* its long side and its short one */
} rectangle;

/* The rectangle of least area around the points, with OpenCV's rounding errors. Points in a line give a thickness of 0;
 * none give all zeros. */
ocrprep_status min_area_rectangle(const ocrprep_point *points, size_t count, rectangle *box, ocrprep_error *error);

#endif
