/* The shapes that pass from stage to stage. */
#ifndef OCR_POLYGONS_H
#define OCR_POLYGONS_H

#include "core/polygon.h"
#include "core/text.h"
#include "ocrprep/stages.h"

typedef struct text_shape {
    polygon outline; /* a contour; after dilation, four corners clockwise, or a grown contour */
    float score;
    /* The rest is set by the default fit alone, in the same frame as `outline`. */
    polygon band;  /* of curved text: n points along the top, then n back along the bottom */
    float height;  /* of the text, in pixels */
    bool rejected; /* a near miss, kept so that it can prompt a closer look */
} text_shape;

struct ocrprep_polygons {
    text_shape *items;
    size_t count, capacity;
    text_list warnings; /* for the page */
};

void text_shape_free(text_shape *shape);
/* Frees the shapes whose outline has no points, and closes the gaps. */
void polygons_drop_empty(ocrprep_polygons *polygons);

#endif
