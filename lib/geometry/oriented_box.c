#include "geometry/oriented_box.h"

#include <math.h>

#include "core/memory.h"

oriented_box box_of_corners(const ocrprep_point corners[4])
{
    ocrprep_point along = {(corners[1].x - corners[0].x + corners[2].x - corners[3].x) / 2,
                           (corners[1].y - corners[0].y + corners[2].y - corners[3].y) / 2};
    oriented_box box = {.axis = {1, 0}, .length = sqrtf(dot(along, along))};
    if (box.length > 0) {
        box.axis = (ocrprep_point){along.x / box.length, along.y / box.length};
        box.height = (float)polygon_area(corners, 4) / box.length;
    }
    for (int i = 0; i < 4; i++) {
        box.centre.x += corners[i].x / 4;
        box.centre.y += corners[i].y / 4;
    }
    return box;
}

void box_corners(const oriented_box *box, ocrprep_point corners[4])
{
    bounds extent = box_extent(box);
    corners[0] = box_to_page(box, extent.left, extent.top);
    corners[1] = box_to_page(box, extent.right, extent.top);
    corners[2] = box_to_page(box, extent.right, extent.bottom);
    corners[3] = box_to_page(box, extent.left, extent.bottom);
}

bounds box_extent(const oriented_box *box)
{
    return (bounds){-box->length / 2, -box->height / 2, box->length / 2, box->height / 2};
}

bounds box_extent_of(const oriented_box *frame, const oriented_box *other)
{
    ocrprep_point centre = box_from_page(frame, other->centre);
    float cosine = fabsf(dot(frame->axis, other->axis));
    float sine = fabsf(frame->axis.x * other->axis.y - frame->axis.y * other->axis.x);
    float along = (other->length * cosine + other->height * sine) / 2;
    float across = (other->length * sine + other->height * cosine) / 2;
    return (bounds){centre.x - along, centre.y - across, centre.x + along, centre.y + across};
}

oriented_box box_with_extent(const oriented_box *frame, bounds extent)
{
    ocrprep_point centre = box_to_page(frame, (extent.left + extent.right) / 2, (extent.top + extent.bottom) / 2);
    return (oriented_box){centre, frame->axis, extent.right - extent.left, extent.bottom - extent.top};
}

oriented_box box_around(const oriented_box *frame, const ocrprep_point *points, size_t count)
{
    bounds extent = {0};
    for (size_t i = 0; i < count; i++) {
        ocrprep_point at = box_from_page(frame, points[i]);
        bounds spot = {at.x, at.y, at.x, at.y};
        extent = i == 0 ? spot : bounds_union(extent, spot);
    }
    return box_with_extent(frame, extent);
}

oriented_box box_grown(const oriented_box *box, float along, float across)
{
    return (oriented_box){box->centre, box->axis, box->length + 2 * along, box->height + 2 * across};
}

bounds box_bounds(const oriented_box *box)
{
    return box_extent_of(&(oriented_box){.axis = {1, 0}}, box);
}

bool box_contains(const oriented_box *box, ocrprep_point point)
{
    ocrprep_point own = box_from_page(box, point);
    return fabsf(own.x) <= box->length / 2 && fabsf(own.y) <= box->height / 2;
}

float box_area(const oriented_box *box)
{
    return box->length * box->height;
}

float box_overlap(const oriented_box *a, const oriented_box *b)
{
    if (!bounds_meet(box_extent(a), box_extent_of(a, b)))
        return 0;
    ocrprep_point a_corners[4], b_corners[4];
    box_corners(a, a_corners);
    box_corners(b, b_corners);
    return (float)polygon_overlap(a_corners, 4, b_corners, 4);
}
