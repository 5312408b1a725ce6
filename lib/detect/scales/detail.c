#include "detect/scales/detail.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/scales/small_print.h"

#define BLIND_BELOW 0.55 /* the scale below which small print may leave no trace in the maps */
#define MOST_WIDENINGS 2 /* of one close-up; each makes room for a line three times as long */
#define CUT_LINE 4       /* text heights: a shorter box at the edge of a close-up is no sign of a line */
#define SHORT_LINE 2     /* text heights: a character or two */
#define LEVEL 0.9f       /* a cosine */
#define JOIN_SLACK 1.5f  /* two close-ups become one if that has less than this many times their pixels */
#define MOST_OF_PAGE 0.5 /* close-ups that add up to this share of the page become one of all of it */

/* Scores. */
#define HOPELESS_SCORE 0.6f     /* a box that scores less is not worth a close-up, */
#define HOPELESS_IF_SMALL 0.55f /* or less than this, if it is small */

/* In the detector's pixels. */
#define TINY_TEXT 8
#define CONTEXT 32 /* around what is to be looked at */
#define PROBE_SIDE 384
#define WORTH_A_PROBE (8.0 * PROBE_SIDE * PROBE_SIDE)

static bool is_seen_well(const text_box *found)
{
    return is_kept(found) && found->height * found->found_at >= SMALL_TEXT;
}

/* More pixels help to part words, but they change little in a level line that is kept already. A short box may have the
 * wrong angle, and one that runs down the page may be a column of a table in tiny print. */
static bool is_kept_level_line(const text_box *found, text_level level)
{
    return is_kept(found) && level == LEVEL_LINE && found->box.length > SHORT_LINE * found->height &&
           fabsf(found->box.axis.x) > LEVEL;
}

/* Whether a box is unsure, and small enough for a close-up at this scale to judge. */
static bool is_weak(const text_box *found, text_level level, double scale)
{
    if (is_kept_level_line(found, level))
        return false;
    float seen = found->height * found->found_at;
    float least = !is_kept(found) && seen < GOOD_TEXT ? HOPELESS_IF_SMALL : HOPELESS_SCORE;
    return found->score > least && found->score < SURE_SCORE && found->height * scale < LARGEST_TEXT;
}

/* Tiny boxes and weak ones may be all that the detector saw of something. One that is still weak after a round of
 * close-ups gets another only if it is still small. */
static ocrprep_status add_doubtful(const text_boxes *found, const scale_plan *plan, double scale, bounds_list *spots,
                                   ocrprep_error *error)
{
    for (const text_box *each = found->items; each < found->items + found->count; each++) {
        float seen = each->height * each->found_at;
        bool may_gain = !plan->has_close_ups || seen < SMALL_TEXT;
        /* The line may well go on beyond what was seen of it. */
        oriented_box line = box_grown(&each->box, fminf(each->box.length / 2, (float)(CONTEXT / scale)), 0);
        if (each->found_at < scale && (seen < TINY_TEXT || (may_gain && is_weak(each, plan->level, scale))))
            TRY(bounds_list_add(spots, box_bounds(&line), error));
    }
    return OCRPREP_OK;
}

static float area_of(bounds area)
{
    return (area.right - area.left) * (area.bottom - area.top);
}

/* Adds the spot with its context, joined with the areas that it meets where that adds few pixels. Joining all of them
 * would let a few scattered spots grow into the whole page. */
static ocrprep_status add_area(bounds_list *areas, bounds spot, float context, ocrprep_error *error)
{
    bounds area = {spot.left - context, spot.top - context, spot.right + context, spot.bottom + context};
    for (size_t i = areas->count; i-- > 0;) {
        bounds other = areas->items[i];
        if (bounds_meet(other, area) &&
            area_of(bounds_union(area, other)) < JOIN_SLACK * (area_of(area) + area_of(other))) {
            area = bounds_union(area, other);
            areas->items[i] = areas->items[--areas->count];
            i = areas->count;
        }
    }
    return bounds_list_add(areas, area, error);
}

static pixel_area pixels_of(bounds area, ocrprep_view page)
{
    int left = (int)CLAMP(area.left, 0, page.width - 1.0), top = (int)CLAMP(area.top, 0, page.height - 1.0);
    int right = (int)CLAMP(ceil(area.right), left + 1, page.width);
    int bottom = (int)CLAMP(ceil(area.bottom), top + 1, page.height);
    return (pixel_area){left, top, right - left, bottom - top};
}

static ocrprep_status add_probe(ocrprep_view page, bounds spot, double scale, scale_plan *plan, ocrprep_error *error)
{
    float reach = (float)(PROBE_SIDE / scale / 2), x = (spot.left + spot.right) / 2, y = (spot.top + spot.bottom) / 2;
    pixel_area part = pixels_of((bounds){x - reach, y - reach, x + reach, y + reach}, page);
    return plan_add(plan, (scale_step){STEP_PROBE, part, scale}, error);
}

static ocrprep_status add_steps(ocrprep_view page, const bounds_list *spots, const bounds_list *areas, double scale,
                                scale_plan *plan, ocrprep_error *error)
{
    double pixels = 0;
    for (size_t i = 0; i < areas->count; i++) {
        pixel_area part = pixels_of(areas->items[i], page);
        pixels += scale * scale * part.width * part.height;
    }
    bool is_aimed = plan->items[plan->count - 1].kind == STEP_PROBE || plan->wanted_scale >= scale;
    if (spots->count > 0 && pixels > WORTH_A_PROBE && !is_aimed && plan->finest_scale < BLIND_BELOW)
        return add_probe(page, spots->items[spots->count / 2], fmin(scale * DETAIL_RATIO, FINEST_DETAIL), plan, error);
    plan->finest_scale = scale;
    plan->has_close_ups = true;
    /* Where so much is in doubt, so is the rest: the columns of a table in tiny print pass for sure lines. */
    if (pixels > MOST_OF_PAGE * scale * scale * page.width * page.height)
        return plan_whole_page(page, STEP_DETAIL, scale, plan, error);
    for (size_t i = 0; i < areas->count; i++)
        TRY(plan_add(plan, (scale_step){STEP_DETAIL, pixels_of(areas->items[i], page), scale}, error));
    return OCRPREP_OK;
}

ocrprep_status plan_close_ups(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                              scale_plan *plan, ocrprep_error *error)
{
    bounds_list spots = {0}, areas = {0};
    ocrprep_status status = add_doubtful(found, plan, scale, &spots, error);
    if (status == OCRPREP_OK && plan->finest_scale < BLIND_BELOW)
        status = small_print_find(page, scale, found, is_seen_well, pool, &spots, error);
    for (size_t i = 0; i < spots.count && status == OCRPREP_OK; i++)
        status = add_area(&areas, spots.items[i], (float)(CONTEXT / scale), error);
    if (status == OCRPREP_OK)
        status = add_steps(page, &spots, &areas, scale, plan, error);
    free(spots.items);
    free(areas.items);
    return status;
}

static bool is_found(const text_boxes *found, const text_box *text)
{
    for (size_t i = 0; i < found->count; i++)
        if (is_kept(&found->items[i]) && box_contains(&found->items[i].box, text->box.centre))
            return true;
    return false;
}

ocrprep_status plan_wider_close_up(ocrprep_view page, scale_step step, const text_boxes *fresh, const text_boxes *found,
                                   scale_plan *plan, ocrprep_error *error)
{
    if (step.widenings == MOST_WIDENINGS)
        return OCRPREP_OK;
    bounds area = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    float context = (float)(CONTEXT / step.scale);
    for (size_t i = 0; i < fresh->count; i++) {
        const text_box *text = &fresh->items[i];
        if (!is_kept(text) || text->box.length < CUT_LINE * text->height || step_holds(page, &step, text) ||
            is_found(found, text))
            continue;
        oriented_box line = box_grown(&text->box, text->box.length + context, context);
        area = bounds_union(area, box_bounds(&line));
    }
    if (area.left > area.right)
        return OCRPREP_OK;
    return plan_add(plan, (scale_step){STEP_DETAIL, pixels_of(area, page), step.scale, step.widenings + 1}, error);
}
