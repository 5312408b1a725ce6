/* What the chain is asked to do, as plain values. The engine fills them in from the settings of the same names. */
#ifndef DETECT_OPTIONS_H
#define DETECT_OPTIONS_H

#include "detect/choices.h"
#include "ocrprep/core.h"

#define ALL_PASSES UINT32_MAX

typedef struct detect_options {
    text_level level;
    int size;     /* of the page's long side at the first scale, in pixels */
    double scale; /* the only scale to use; 0 to suit the text */
    contour_options contours;
    double min_score;
    int min_area;            /* of a blob, in the score map's pixels */
    double expand;           /* a blob grows by its area times this, over its perimeter */
    uint32_t skipped_passes; /* a bit for each row of the table of passes */
    double margin;           /* in text heights */
    bool clamps_corners;     /* to the page, even where that shears a turned box */
    bool outlines;           /* give straight regions a `mask` */
    bool keep_rejected;
    bool upright;
    region_order order; /* ORDER_COLUMNS, ORDER_ROWS or ORDER_NONE */
    text_direction direction;
} detect_options;

#endif
