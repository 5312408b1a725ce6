#ifndef OCR_UPRIGHT_H
#define OCR_UPRIGHT_H

#include "core/page.h"

/* Starts the region's corners, and its band, from the opposite corner. */
void region_turn_round(ocrprep_region *region);

#endif
