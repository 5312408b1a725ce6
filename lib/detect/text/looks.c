#include "detect/text/looks.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

#define MOST_ZOOM 2
#define FINE_ENOUGH 0.8 /* a first scale at which a closer look at the whole page would add little */
#define NO_DETAIL_ABOVE 1.1
#define LEAST_STEP 1.1    /* from one round of close-ups to the next, so that the rounds end */
#define PROBED_TEXT 12.5f /* less than GOOD_TEXT, since a probe measures well and the look that follows is large */

ocrprep_status plan_add(look_plan *plan, planned_look look, ocrprep_error *error)
{
    planned_look *added = LIST_ADD(plan);
    if (!added)
        return FAIL_MEMORY(error);
    *added = look;
    return OCRPREP_OK;
}

static ocrprep_status add_whole_look(ocrprep_view page, look_kind kind, double scale, look_plan *plan,
                                     ocrprep_error *error)
{
    plan->finest_scale = fmax(plan->finest_scale, scale);
    return plan_add(plan, (planned_look){kind, {0, 0, page.width, page.height}, scale}, error);
}

ocrprep_status plan_first_look(ocrprep_view page, int size, look_plan *plan, ocrprep_error *error)
{
    /* The second term keeps the short side of a long screenshot or a banner from being crushed. */
    double by_long_side = (double)size / MAX(page.width, page.height);
    double by_short_side = fmin(size / 3.0 / MIN(page.width, page.height), 1);
    return add_whole_look(page, LOOK_FIRST, fmin(fmax(by_long_side, by_short_side), MOST_ZOOM), plan, error);
}

/* The height that a quarter of the text is under; infinite if there is no text. */
static ocrprep_status small_height(const text_boxes *found, float *small, ocrprep_error *error)
{
    height_list heights;
    TRY(text_boxes_heights(found, false, &heights, error));
    *small = heights.count > 0 ? heights.items[(heights.count - 1) / 4] : INFINITY;
    free(heights.items);
    return OCRPREP_OK;
}

static ocrprep_status plan_closer_look(ocrprep_view page, const text_boxes *found, look_plan *plan,
                                       ocrprep_error *error)
{
    float small;
    TRY(small_height(found, &small, error));
    double first_scale = plan->items[0].scale;
    if (first_scale >= FINE_ENOUGH || small * first_scale >= SMALL_TEXT)
        return OCRPREP_OK;
    return add_whole_look(page, LOOK_CLOSER, fmin(GOOD_TEXT / small, 1), plan, error);
}

static ocrprep_status plan_wider_looks(ocrprep_view page, look_plan *plan, ocrprep_error *error)
{
    /* Each serves the text that was too large for the one before, so the page must have had room for that. */
    double scale = plan->items[0].scale;
    while (MIN(page.width, page.height) * scale > 1.5 * LARGE_TEXT) {
        scale /= WIDER_STEP;
        TRY(add_whole_look(page, LOOK_WIDER, scale, plan, error));
    }
    return OCRPREP_OK;
}

ocrprep_status plan_learn_from_probe(const text_boxes *probed, look_plan *plan, ocrprep_error *error)
{
    float small;
    TRY(small_height(probed, &small, error));
    plan->wanted_scale = fmin(PROBED_TEXT / small, FINEST_DETAIL);
    return OCRPREP_OK;
}

/* A step towards the wanted scale may be as long as the range of heights that one look reads. */
static double next_detail_scale(const look_plan *plan)
{
    double longest_step = LARGE_TEXT / SMALL_TEXT, scale = plan->wanted_scale;
    if (scale <= plan->finest_scale)
        return fmin(plan->finest_scale * DETAIL_STEP, FINEST_DETAIL);
    double least = plan->finest_scale * LEAST_STEP;
    while (scale > least * longest_step)
        scale /= longest_step;
    return fmax(scale, least);
}

ocrprep_status plan_more_looks(ocrprep_view page, const text_boxes *found, thread_pool *pool, look_plan *plan,
                               ocrprep_error *error)
{
    size_t taken = plan->count;
    if (taken == 1) {
        TRY(plan_closer_look(page, found, plan, error));
        TRY(plan_wider_looks(page, plan, error));
    }
    while (plan->count == taken && plan->finest_scale < NO_DETAIL_ABOVE)
        TRY(plan_detail_looks(page, found, next_detail_scale(plan), pool, plan, error));
    return OCRPREP_OK;
}
