/* Which box stays where two steps have found the same text. */
#ifndef DETECT_SCALES_MERGE_H
#define DETECT_SCALES_MERGE_H

#include "detect/scales/plan.h"

/* Moves the boxes that a step found into `found`. Of two on the same text, the one seen at the better scale stays. */
ocrprep_status merge_step(ocrprep_view page, const scale_step *step, text_boxes *fresh, text_boxes *found,
                          ocrprep_error *error);

#endif
