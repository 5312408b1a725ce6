#include "ocr/text/looks.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

#define MOST_ZOOM 2
#define DETAIL_STEP 2.5
#define FINE_ENOUGH 0.8 /* a first scale at which a closer look at the whole page would add little */
#define NO_DETAIL_ABOVE 1.1
#define FINEST_DETAIL 1.6 /* enlarging helps the network with the smallest print */

static ocrprep_status add_whole_look(ocrprep_view page, look_kind kind, double scale, look_plan *plan,
                                     ocrprep_error *error)
{
    planned_look *look = LIST_ADD(plan);
    if (!look)
        return FAIL_MEMORY(error);
    *look = (planned_look){kind, {0, 0, page.width, page.height}, scale};
    plan->finest_scale = fmax(plan->finest_scale, scale);
    return OCRPREP_OK;
}

ocrprep_status plan_first_look(ocrprep_view page, int size, look_plan *plan, ocrprep_error *error)
{
    /* The second term keeps the short side of a long screenshot or a banner from being crushed. */
    double by_long_side = (double)size / MAX(page.width, page.height);
    double by_short_side = fmin(size / 3.0 / MIN(page.width, page.height), 1);
    plan->first_scale = fmin(fmax(by_long_side, by_short_side), MOST_ZOOM);
    return add_whole_look(page, LOOK_FIRST, plan->first_scale, plan, error);
}

static int compare_floats(const void *a, const void *b)
{
    return ORDER(*(const float *)a, *(const float *)b);
}

/* Aims at the smallest quarter of the text. */
static ocrprep_status plan_closer_look(ocrprep_view page, const text_boxes *found, look_plan *plan,
                                       ocrprep_error *error)
{
    float *heights = alloc_array(found->count, sizeof *heights);
    if (!heights)
        return FAIL_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!found->items[i].rejected)
            heights[count++] = found->items[i].height;
    qsort(heights, count, sizeof *heights, compare_floats);
    float small = count > 0 ? heights[(count - 1) / 4] : INFINITY;
    free(heights);
    if (plan->first_scale >= FINE_ENOUGH || small * plan->first_scale >= SMALL_TEXT)
        return OCRPREP_OK;
    return add_whole_look(page, LOOK_CLOSER, fmin(GOOD_TEXT / small, 1), plan, error);
}

static ocrprep_status plan_wider_looks(ocrprep_view page, look_plan *plan, ocrprep_error *error)
{
    /* Each serves the text that was too large for the one before, so the page must have had room for that. */
    double scale = plan->first_scale;
    while (MIN(page.width, page.height) * scale > 1.5 * LARGE_TEXT) {
        scale /= WIDER_STEP;
        TRY(add_whole_look(page, LOOK_WIDER, scale, plan, error));
    }
    return OCRPREP_OK;
}

ocrprep_status plan_more_looks(ocrprep_view page, const text_boxes *found, thread_pool *pool, look_plan *plan,
                               ocrprep_error *error)
{
    size_t taken = plan->count;
    if (plan->stage == LOOK_FIRST) {
        plan->stage = LOOK_WIDER;
        TRY(plan_closer_look(page, found, plan, error));
        TRY(plan_wider_looks(page, plan, error));
    }
    while (plan->count == taken && plan->finest_scale < NO_DETAIL_ABOVE) {
        double scale = fmin(plan->finest_scale * DETAIL_STEP, FINEST_DETAIL);
        TRY(plan_detail_looks(page, found, scale, pool, plan, error));
        plan->finest_scale = scale;
    }
    return OCRPREP_OK;
}
