#ifndef DETECT_UPRIGHT_H
#define DETECT_UPRIGHT_H

#include "core/page.h"

/* Starts the region's corners, and its band, from the opposite corner. */
void region_turn_round(ocrprep_region *region);

#endif
