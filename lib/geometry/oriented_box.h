/* Rectangles at any angle. In a box's own frame u runs along its axis and v across it, downwards, from its centre. */
#ifndef GEOMETRY_ORIENTED_BOX_H
#define GEOMETRY_ORIENTED_BOX_H

#include "geometry/measure.h"

typedef struct oriented_box {
    ocrprep_point centre;
    ocrprep_point axis; /* of length 1 */
    float length, height;
} oriented_box;

static inline float dot(ocrprep_point a, ocrprep_point b)
{
    return a.x * b.x + a.y * b.y;
}

/* From (u, v) to the page, and back. */
static inline ocrprep_point box_to_page(const oriented_box *box, float u, float v)
{
    return (ocrprep_point){box->centre.x + u * box->axis.x - v * box->axis.y,
                           box->centre.y + u * box->axis.y + v * box->axis.x};
}

static inline ocrprep_point box_from_page(const oriented_box *box, ocrprep_point point)
{
    float x = point.x - box->centre.x, y = point.y - box->centre.y;
    return (ocrprep_point){x * box->axis.x + y * box->axis.y, y * box->axis.x - x * box->axis.y};
}

/* Corners run clockwise, and the first two lie along the axis. A quad that is no rectangle gives its mean sides. */
oriented_box box_of_corners(const ocrprep_point corners[4]);
void box_corners(const oriented_box *box, ocrprep_point corners[4]);

/* The box in its own frame; another box in that frame; and the box that has these sides in that frame. */
bounds box_extent(const oriented_box *box);
bounds box_extent_of(const oriented_box *frame, const oriented_box *other);
oriented_box box_with_extent(const oriented_box *frame, bounds extent);
/* The least box with the frame's axis that holds the points. */
oriented_box box_around(const oriented_box *frame, const ocrprep_point *points, size_t count);

/* Longer and higher by twice these. */
oriented_box box_grown(const oriented_box *box, float along, float across);
bounds box_bounds(const oriented_box *box);
bool box_contains(const oriented_box *box, ocrprep_point point);
float box_area(const oriented_box *box);
float box_overlap(const oriented_box *a, const oriented_box *b);

#endif
