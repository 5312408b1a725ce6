#ifndef GEOMETRY_REGION_BOX_H
#define GEOMETRY_REGION_BOX_H

#include "core/page.h"
#include "geometry/oriented_box.h"

/* The region as a box whose axis is the way in which it is read. */
static inline oriented_box region_reading_box(const ocrprep_region *region)
{
    oriented_box box = box_of_corners(region->points);
    if (region->flags & REGION_VERTICAL)
        return (oriented_box){box.centre, {-box.axis.y, box.axis.x}, box.height, box.length};
    return box;
}

/* The clockwise quarter turns that lay the box between the region's corners as its text is read. */
static inline int region_quarters(const ocrprep_region *region)
{
    return (region->flags & REGION_UPSIDE_DOWN ? 2 : 0) - (region->flags & (REGION_VERTICAL | REGION_TURNED) ? 1 : 0);
}

#endif
