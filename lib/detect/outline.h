/* The outline of a straight line: its box, less the ascenders and tails that reach in from the lines above and below.
 * A seam is carved along each long side. It keeps to the box's edge, and leaves it only to pass around ink. */
#ifndef DETECT_OUTLINE_H
#define DETECT_OUTLINE_H

#include "core/page.h"
#include "core/threads.h"

/* Gives a `mask` to each region that is neither skipped nor curved. */
ocrprep_status outline_regions(ocrprep_view image, thread_pool *pool, ocrprep_page *page, ocrprep_error *error);

#endif
