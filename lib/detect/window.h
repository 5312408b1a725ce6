/* A window is what the built-in classifiers see of a box: a small, level, grey copy of part of it. */
#ifndef DETECT_WINDOW_H
#define DETECT_WINDOW_H

#include "core/image.h"
#include "geometry/oriented_box.h"
#include "net/weights.h"

/* Gives a logit for each of `count` windows, which lie one after another, and a second one unless that list is NULL. */
typedef struct window_classifier {
    ocrprep_status (*classify)(void *network, const float *windows, size_t count, float *logits, float *second_logits,
                               ocrprep_error *error);
    void *network;
} window_classifier;

/* Writes WINDOW_SIZE standardised grey values from `where` (0 to 1) of the way along the box. A short box is repeated
 * from the centre: from one side, the place of the margin would show which way up it is. */
ocrprep_status window_cut(ocrprep_view image, oriented_box box, float where, float *values, ocrprep_error *error);

#endif
