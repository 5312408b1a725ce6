/* Takes a page's regions to the frame in which they are ordered: one where its lines are level, though the page be
 * turned, curled or seen from the side. */
#ifndef GEOMETRY_LEVEL_BOXES_H
#define GEOMETRY_LEVEL_BOXES_H

#include "core/page.h"
#include "geometry/reading_order.h"

/* Makes a box for each region, whose `id` is the region's index. Those of skipped regions, which must not sway the
 * order of the others, come last. Returns how many come before them. */
size_t list_boxes(const ocrprep_page *page, read_box *boxes);

/* The way that most of these regions' text runs. */
ocrprep_point main_axis(const ocrprep_page *page, const read_box *boxes, size_t count);

/* Sets the area of each box, and leaves them in any order. A page that is read from right to left is mirrored. */
ocrprep_status level_boxes(const ocrprep_page *page, read_box *boxes, size_t count, ocrprep_error *error);

/* Puts the page's regions in the order of the boxes, of which there is one for each. */
ocrprep_status page_sort_regions(ocrprep_page *page, const read_box *boxes, ocrprep_error *error);

#endif
