/* Decides which way up each region is: by its own pixels, and by the vote of the regions that run the same way. */
#ifndef DETECT_UPRIGHT_H
#define DETECT_UPRIGHT_H

#include "core/page.h"
#include "detect/finder.h"

/* Starts each region's corners at its text's own top left, and sets its angle. Also sets the page's `right_to_left`,
 * which the same network tells. */
ocrprep_status turn_upright(const text_finder *finder, ocrprep_view image, ocrprep_page *page, ocrprep_error *error);

/* Starts the region's corners, and its band, from the opposite corner. */
void region_turn_round(ocrprep_region *region);

#endif
