/* The shapes that pass from stage to stage. */
#ifndef DETECT_POLYGONS_H
#define DETECT_POLYGONS_H

#include "core/polygon.h"
#include "core/text.h"
#include "detect/text_box.h"
#include "ocrprep/stages.h"

typedef struct text_shape {
    polygon outline; /* a contour; after dilation, four corners clockwise, or a grown contour */
    text_box text;   /* all else that is known, in the same frame. Its `box` is set from `outline` by the search. */
} text_shape;

struct ocrprep_polygons {
    text_shape *items;
    size_t count, capacity;
    text_list warnings;    /* for the page */
    double x_step, y_step; /* once resized, the page pixels in one of the map's */
};

/* Adds a shape with a copy of these points and no score yet. */
ocrprep_status polygons_add(ocrprep_polygons *polygons, const ocrprep_point *points, size_t count,
                            ocrprep_error *error);
/* The quad from which a grown contour is cropped: itself if it is a convex quad, else its minimum-area rectangle in
 * whole coordinates; the two leftmost corners make its left side. */
ocrprep_status contour_corners(const polygon *contour, ocrprep_point corners[4], ocrprep_error *error);

/* Copies their warnings to the page. */
ocrprep_status polygons_pass_warnings(const ocrprep_polygons *polygons, ocrprep_page *page, ocrprep_error *error);

void text_shape_free(text_shape *shape);
/* Frees the shapes whose outline has no points, and closes the gaps. */
void polygons_drop_empty(ocrprep_polygons *polygons);

#endif
