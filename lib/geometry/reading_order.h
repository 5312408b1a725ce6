/* The order in which a page is read. */
#ifndef GEOMETRY_READING_ORDER_H
#define GEOMETRY_READING_ORDER_H

#include "geometry/measure.h"

/* A box in a frame where the page's lines are level and follow one another downwards. */
typedef struct read_box {
    bounds area;
    size_t id;
} read_box;

/* Both sort the boxes. Rows run across the whole page; a column is read to its end before the next. */
void order_by_rows(read_box *boxes, size_t count);
ocrprep_status order_by_columns(read_box *boxes, size_t count, ocrprep_error *error);

#endif
