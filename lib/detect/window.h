/* A window is what the built-in classifiers see of a box: a small, level, grey copy of part of it. */
#ifndef DETECT_WINDOW_H
#define DETECT_WINDOW_H

#include "core/image.h"
#include "geometry/oriented_box.h"
#include "net/builtin.h"

/* Writes the logits of `count` windows, which lie one after another. */
typedef struct window_classifier {
    ocrprep_status (*classify)(void *network, const float *windows, size_t count, logit_lists logits,
                               ocrprep_error *error);
    void *network;
} window_classifier;

/* Writes WINDOW_SIZE standardised grey values from `where` (0 to 1) of the way along the box. A short box is repeated
 * from the centre: from one side, the place of the margin would show which way up it is. */
ocrprep_status window_cut(ocrprep_view image, oriented_box box, float where, float *values, ocrprep_error *error);

/* The places along a box at which windows are cut: the middle and, if they do not overlap it much, the ends. */
enum { MOST_PLACES = 3 };
size_t window_places(oriented_box box, float places[MOST_PLACES]);

typedef struct judged_box {
    oriented_box box;
    size_t id; /* the caller's own */
    float logit;
} judged_box;

typedef struct judged_boxes {
    judged_box *items;
    size_t count, capacity;
} judged_boxes;

ocrprep_status judged_boxes_add(judged_boxes *boxes, oriented_box box, size_t id, ocrprep_error *error);
/* Sets each one's `logit`, from the window at its middle. */
ocrprep_status judge_boxes(window_classifier classifier, window_logit which, ocrprep_view image, thread_pool *pool,
                           judged_boxes *boxes, ocrprep_error *error);
/* Slower and surer: the mean over each box's middle and, if it is long, its ends. LOGIT_MIRRORED is also taken of each
 * window's mirror image and subtracted, which cancels any lean that the network has on this kind of text. */
ocrprep_status judge_boxes_closely(window_classifier classifier, window_logit which, ocrprep_view image,
                                   thread_pool *pool, judged_boxes *boxes, ocrprep_error *error);
/* The mean of their logits, each held within `limit` of 0, so that no one box decides it. */
float mean_logit(const judged_boxes *boxes, float limit);

#endif
