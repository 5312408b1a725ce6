#ifndef GEOMETRY_SIMPLIFY_H
#define GEOMETRY_SIMPLIFY_H

#include "core/polygon.h"

/* Douglas-Peucker on a closed outline, in place, making the choices of OpenCV's approxPolyDP. */
ocrprep_status polygon_simplify(polygon *shape, double tolerance, ocrprep_error *error);

#endif
