/* The stage that puts a page's regions in reading order. */
#ifndef DETECT_ORDER_H
#define DETECT_ORDER_H

#include "detect/choices.h"
#include "ocrprep/page.h"

/* By ORDER_COLUMNS or ORDER_ROWS; ORDER_NONE leaves them as they are. Skipped regions come last. */
ocrprep_status order_regions(region_order rule, ocrprep_page *page, ocrprep_error *error);

#endif
