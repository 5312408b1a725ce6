#ifndef GEOMETRY_FILL_H
#define GEOMETRY_FILL_H

#include "geometry/spans.h"

/* Replaces `spans` with the polygon's pixels in an image of this size, as OpenCV's fillPoly has them: those whose
 * centres are inside by the even-odd rule, and every edge drawn as a line. Whole coordinates are pixel centres; others
 * are rounded down first. */
ocrprep_status polygon_fill(const ocrprep_point *points, size_t count, int width, int height, span_list *spans,
                            ocrprep_error *error);

#endif
