#ifndef IMAGE_RESIZE_FLOAT_H
#define IMAGE_RESIZE_FLOAT_H

#include "image/raster.h"
#include "image/resize_axis.h"

/* resize_rows() for floats. False if memory ran out. */
bool resize_float_rows(const resize_axis *across, const resize_axis *down, raster source, int source_top, raster target,
                       int target_top);

#endif
