/* Text that was too small for the detector still shows as strokes on a plain ground. This finds those places. */
#ifndef DETECT_SCALES_SMALL_PRINT_H
#define DETECT_SCALES_SMALL_PRINT_H

#include "core/threads.h"
#include "detect/text_box.h"

/* Cuts the page into small cells, and adds those that look like print at this scale and meet no box that is
 * `explained`. */
ocrprep_status small_print_find(ocrprep_view page, double scale, const text_boxes *found,
                                bool (*explained)(const text_box *), thread_pool *pool, bounds_list *cells,
                                ocrprep_error *error);

#endif
