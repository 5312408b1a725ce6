/* The reading orders of PaddleOCR and RapidOCR. Both look only at each box's top left corner. */
#ifndef PEERS_ORDER_H
#define PEERS_ORDER_H

#include "detect/choices.h"
#include "ocrprep/page.h"
#include "ocrprep/pipeline.h"

/* Start with each box's corner and its place in the list; the functions sort these. */
typedef struct placed_corner {
    ocrprep_point corner;
    size_t index;
} placed_corner;

void order_like_paddleocr(placed_corner *boxes, size_t count);
void order_like_rapidocr(placed_corner *boxes, size_t count);

/* Sorts a page's regions by ORDER_PADDLEOCR or ORDER_RAPIDOCR. `steps`, which may be NULL, prepared the page. */
ocrprep_status order_like_peer(region_order rule, const ocrprep_pipeline *steps, ocrprep_page *page,
                               ocrprep_error *error);

#endif
