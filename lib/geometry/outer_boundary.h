#ifndef GEOMETRY_OUTER_BOUNDARY_H
#define GEOMETRY_OUTER_BOUNDARY_H

#include "core/polygon.h"

/* Replaces a closed path, which may cross itself, with what can be reached of it from outside: clockwise on screen,
 * with no three points in a line, or empty if that has no area. Coordinates must be whole and within 2^24; those of
 * crossings are rounded. */
ocrprep_status keep_outer_boundary(polygon *path, ocrprep_error *error);

#endif
