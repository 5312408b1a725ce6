/* Plans the close-ups of what the looks so far have not explained. */
#include "detect/text/looks.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/text/strokes.h"

#define BLIND_BELOW 0.55 /* the scale below which small print may leave no trace in the maps */
#define HOPELESS_SCORE 0.6f

/* In pixels of a look. */
#define TINY_TEXT 8
#define CONTEXT 40 /* around what is to be looked at */
#define PROBE_SIDE 384
#define WORTH_A_PROBE (8.0 * PROBE_SIDE * PROBE_SIDE)

static bool is_seen_well(const text_box *found)
{
    return !found->rejected && found->height * found->seen_at >= SMALL_TEXT;
}

static ocrprep_status add_bounds(bounds_list *list, bounds area, ocrprep_error *error)
{
    bounds *added = LIST_ADD(list);
    if (!added)
        return FAIL_MEMORY(error);
    *added = area;
    return OCRPREP_OK;
}

/* Tiny boxes and weak ones may be all that the detector saw of something. */
static ocrprep_status add_doubtful(const text_boxes *found, double scale, bounds_list *spots, ocrprep_error *error)
{
    for (const text_box *each = found->items; each < found->items + found->count; each++) {
        float seen = each->height * each->seen_at;
        bool is_small = seen < (each->rejected ? GOOD_TEXT : TINY_TEXT);
        bool is_weak =
            each->score > HOPELESS_SCORE && each->score < SURE_SCORE && each->height * scale < 1.5f * LARGE_TEXT;
        /* The line may well go on beyond what was seen of it. */
        oriented_box line = box_grown(&each->box, fminf(each->box.length / 2, (float)(CONTEXT / scale)), 0);
        if ((is_small || is_weak) && each->seen_at < scale)
            TRY(add_bounds(spots, box_bounds(&line), error));
    }
    return OCRPREP_OK;
}

/* Adds the spot with its context, joined with all the areas that it meets. */
static ocrprep_status add_area(bounds_list *areas, bounds spot, float context, ocrprep_error *error)
{
    bounds area = {spot.left - context, spot.top - context, spot.right + context, spot.bottom + context};
    for (size_t i = areas->count; i-- > 0;) {
        if (bounds_meet(areas->items[i], area)) {
            area = bounds_union(area, areas->items[i]);
            areas->items[i] = areas->items[--areas->count];
            i = areas->count;
        }
    }
    return add_bounds(areas, area, error);
}

static window window_of(bounds area, ocrprep_view page)
{
    int left = (int)CLAMP(area.left, 0, page.width - 1.0), top = (int)CLAMP(area.top, 0, page.height - 1.0);
    int right = (int)CLAMP(ceil(area.right), left + 1, page.width);
    int bottom = (int)CLAMP(ceil(area.bottom), top + 1, page.height);
    return (window){left, top, right - left, bottom - top};
}

static ocrprep_status add_probe(ocrprep_view page, bounds spot, double scale, look_plan *plan, ocrprep_error *error)
{
    float reach = (float)(PROBE_SIDE / scale / 2), x = (spot.left + spot.right) / 2, y = (spot.top + spot.bottom) / 2;
    window part = window_of((bounds){x - reach, y - reach, x + reach, y + reach}, page);
    return plan_add(plan, (planned_look){LOOK_PROBE, part, scale}, error);
}

static ocrprep_status add_looks(ocrprep_view page, const bounds_list *spots, const bounds_list *areas, double scale,
                                look_plan *plan, ocrprep_error *error)
{
    double pixels = 0;
    for (size_t i = 0; i < areas->count; i++) {
        window part = window_of(areas->items[i], page);
        pixels += scale * scale * part.width * part.height;
    }
    bool is_aimed = plan->items[plan->count - 1].kind == LOOK_PROBE || plan->wanted_scale >= scale;
    if (spots->count > 0 && pixels > WORTH_A_PROBE && !is_aimed && plan->finest_scale < BLIND_BELOW)
        return add_probe(page, spots->items[spots->count / 2], fmin(scale * DETAIL_STEP, FINEST_DETAIL), plan, error);
    plan->finest_scale = scale;
    for (size_t i = 0; i < areas->count; i++)
        TRY(plan_add(plan, (planned_look){LOOK_DETAIL, window_of(areas->items[i], page), scale}, error));
    return OCRPREP_OK;
}

ocrprep_status plan_detail_looks(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                                 look_plan *plan, ocrprep_error *error)
{
    bounds_list spots = {0}, areas = {0};
    ocrprep_status status = add_doubtful(found, scale, &spots, error);
    if (status == OCRPREP_OK && plan->finest_scale < BLIND_BELOW)
        status = strokes_find(page, scale, found, is_seen_well, pool, &spots, error);
    for (size_t i = 0; i < spots.count && status == OCRPREP_OK; i++)
        status = add_area(&areas, spots.items[i], (float)(CONTEXT / scale), error);
    if (status == OCRPREP_OK)
        status = add_looks(page, &spots, &areas, scale, plan, error);
    free(spots.items);
    free(areas.items);
    return status;
}
