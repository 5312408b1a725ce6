#ifndef GEOMETRY_CONTOURS_H
#define GEOMETRY_CONTOURS_H

#include "core/polygon.h"
#include "geometry/spans.h"

typedef enum contour_choice {
    CONTOURS_OUTERMOST, /* no holes, and nothing that lies in a hole */
    CONTOURS_ALL,
} contour_choice;

/* `points` is valid only during the call. */
typedef ocrprep_status contour_sink(void *context, const ocrprep_point *points, size_t count, ocrprep_error *error);

/* Hands over the borders of the mask's 8-connected areas, as the centres of the pixels at which they turn. The points
 * are those of OpenCV's findContours with simple approximation: outer borders run counter-clockwise on screen. The
 * contours come from the top of the mask down, which is the reverse of OpenCV's order. */
ocrprep_status contours_trace(const span_list *mask, contour_choice choice, contour_sink *sink, void *context,
                              ocrprep_error *error);

#endif
