/* The scale suits the text, not the page. A first look at a modest size shows how large the text is; then come a closer
 * look if much of it is small, wider ones for very large text, and close-ups of the detail that is still unexplained.
 */
#ifndef DETECT_TEXT_LOOKS_H
#define DETECT_TEXT_LOOKS_H

#include "core/threads.h"
#include "detect/look.h"
#include "detect/text/boxes.h"

/* Heights of text in the detector's input, in pixels. */
#define SMALL_TEXT 11.2f /* below this, the network loses characters and lines */
#define GOOD_TEXT 14.0f
#define LARGE_TEXT 48.0f /* above this, it breaks words into pieces */

#define WIDER_STEP 3      /* from one scale to that of the next wider look */
#define DETAIL_STEP 2.5   /* to that of the next close-ups, unless a probe knows better */
#define FINEST_DETAIL 1.6 /* enlarging helps the network with the smallest print */
#define SURE_SCORE 0.82f  /* below this, a box is worth a second opinion */

/* A probe is a small look that only measures the text, so that costly close-ups are taken once, at the right scale. */
typedef enum look_kind { LOOK_FIRST, LOOK_CLOSER, LOOK_WIDER, LOOK_DETAIL, LOOK_PROBE } look_kind;

typedef struct planned_look {
    look_kind kind;
    window part;
    double scale;
} planned_look;

typedef struct look_plan {
    planned_look *items;
    size_t count, capacity;
    double finest_scale;
    double wanted_scale; /* by the text in the latest probe; 0 if it had none */
} look_plan;

ocrprep_status plan_add(look_plan *plan, planned_look look, ocrprep_error *error);
ocrprep_status plan_first_look(ocrprep_view page, int size, look_plan *plan, ocrprep_error *error);
/* Once every look so far has been taken, adds the next ones, if the page needs any. */
ocrprep_status plan_more_looks(ocrprep_view page, const text_boxes *found, thread_pool *pool, look_plan *plan,
                               ocrprep_error *error);

ocrprep_status plan_learn_from_probe(const text_boxes *probed, look_plan *plan, ocrprep_error *error);

/* Adds a look at this scale for each part of the page that has text-like detail outside the boxes that were seen well.
 * If those would be costly, it adds a probe instead. */
ocrprep_status plan_detail_looks(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                                 look_plan *plan, ocrprep_error *error);

/* Moves what a look found into `found`. Where both have a box for the same text, the one seen at the better scale
 * stays.
 */
ocrprep_status merge_look(ocrprep_view page, const planned_look *look, text_boxes *fresh, text_boxes *found,
                          ocrprep_error *error);

#endif
