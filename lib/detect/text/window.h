/* What the built-in classifiers see of a box. */
#ifndef DETECT_TEXT_WINDOW_H
#define DETECT_TEXT_WINDOW_H

#include "core/image.h"
#include "geometry/oriented_box.h"
#include "net/weights.h"

/* Writes WINDOW_SIZE standardised grey values from `where` (0 to 1) of the way along the box. A short box is repeated
 * from the centre: from one side, the place of the margin would show which way up it is. */
ocrprep_status window_cut(ocrprep_view image, oriented_box box, float where, float *values, ocrprep_error *error);

#endif
