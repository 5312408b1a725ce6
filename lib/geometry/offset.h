/* Growing a polygon as Clipper does with round joins: in whole coordinates, to which the input is first truncated. */
#ifndef GEOMETRY_OFFSET_H
#define GEOMETRY_OFFSET_H

#include "core/polygon.h"

/* Floats hold every whole number up to this. A polygon that would grow past it is refused. */
#define OFFSET_LIMIT 16777216

/* Replaces `grown` with the outer boundary, clockwise on screen, of the polygon grown by `distance` (0 or more).
 * Fewer than three distinct points give none. `grown` may hold `points`. */
ocrprep_status polygon_offset(const ocrprep_point *points, size_t count, double distance, polygon *grown,
                              ocrprep_error *error);

/* The same, but loops at concave corners are left in. That is faster, and has the same convex hull. */
ocrprep_status polygon_offset_path(const ocrprep_point *points, size_t count, double distance, polygon *path,
                                   ocrprep_error *error);

#endif
