/* Finds how rows run from where their boxes lie. Short boxes, such as items and prices, show no tilt of their own. */
#ifndef GEOMETRY_ROW_VOTES_H
#define GEOMETRY_ROW_VOTES_H

#include "geometry/reading_order.h"

/* A slope of `tilt + spread * (y - middle) / radius`: perspective makes rows spread out like a fan. */
typedef struct row_fan {
    float tilt, spread;
} row_fan;

/* The fan along which far more pairs of boxes line up than are level now; all 0 if there is none. */
row_fan vote_for_rows(const read_box *boxes, size_t count, float middle, float radius);

#endif
