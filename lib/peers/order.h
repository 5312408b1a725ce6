/* The reading orders of PaddleOCR and RapidOCR. Both look only at each box's top left corner. */
#ifndef PEERS_ORDER_H
#define PEERS_ORDER_H

#include "ocrprep/core.h"

/* Start with each box's corner and its place in the list; the functions sort these. */
typedef struct placed_corner {
    ocrprep_point corner;
    size_t index;
} placed_corner;

void order_like_paddleocr(placed_corner *boxes, size_t count);
void order_like_rapidocr(placed_corner *boxes, size_t count);

#endif
