/* Sets of pixels as spans along rows. Text covers little of a page, so work on spans is far less than on pixels. */
#ifndef GEOMETRY_SPANS_H
#define GEOMETRY_SPANS_H

#include "ocrprep/core.h"

typedef struct span {
    int y, first, last; /* both ends are in it */
} span;

/* Sorted by y, then x; no two spans of a row touch. Start with {0}. */
typedef struct span_list {
    span *items;
    size_t count, capacity;
} span_list;

/* Adds a span that starts no earlier than the last one, and joins the two if they touch. */
ocrprep_status spans_add(span_list *spans, span added, ocrprep_error *error);
/* Adds the non-zero pixels of a row that lies below all spans so far. */
ocrprep_status spans_add_row(span_list *spans, int y, const uint8_t *row, int width, ocrprep_error *error);

/* Grows the set, within a mask of this size, by `back` pixels left and up and by `forward` pixels right and down. */
ocrprep_status spans_dilate(span_list *spans, int back, int forward, int width, int height, ocrprep_error *error);
/* Erodes and then dilates by a 3 x 3 square. As in OpenCV, the mask's edge does not erode. */
ocrprep_status spans_open(span_list *spans, int width, int height, ocrprep_error *error);

void spans_free(span_list *spans);

#endif
