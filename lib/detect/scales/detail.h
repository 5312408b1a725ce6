/* Close-ups of what the steps so far have not explained. */
#ifndef DETECT_SCALES_DETAIL_H
#define DETECT_SCALES_DETAIL_H

#include "detect/scales/plan.h"

/* Adds a step at this scale for each part of the page that has text-like detail outside the boxes that were seen well.
 * If those would be costly, it adds a probe instead. */
ocrprep_status plan_close_ups(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                              scale_plan *plan, ocrprep_error *error);

/* Repeats a close-up over a wider part if it has cut off text that no box in `found` holds. `fresh` is what it found.
 */
ocrprep_status plan_wider_close_up(ocrprep_view page, scale_step step, const text_boxes *fresh, const text_boxes *found,
                                   scale_plan *plan, ocrprep_error *error);

#endif
