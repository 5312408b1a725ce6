#include "detect/text/looks.h"

#include <math.h>

#include "core/error.h"
#include "core/memory.h"

#define SAME_TEXT 0.4f    /* the share of the smaller box that two must have in common */
#define EDGE 3            /* detector pixels from a look's edge within which a box may have been cut off */
#define WIDER_SCORE 0.85f /* asked of a box from a wider look, in which a shelf or a fence resembles a line */

/* One list of boxes, and its index. */
typedef struct side {
    text_boxes *boxes;
    bounds_index index;
} side;

static bool is_same_text(const text_box *a, const text_box *b)
{
    return box_overlap(&a->box, &b->box) > SAME_TEXT * fminf(box_area(&a->box), box_area(&b->box));
}

/* The next live box of the side that shows the same text as `box`, or NULL. */
static text_box *next_rival(const side *others, const text_box *box, bounds_query *near)
{
    for (size_t id; bounds_query_next(near, &id);) {
        text_box *other = &others->boxes->items[id];
        if (!other->dropped && is_same_text(box, other))
            return other;
    }
    return NULL;
}

static bounds_query around(const side *others, const text_box *box)
{
    return (bounds_query){&others->index, box_bounds(&box->box)};
}

static bounds seen_by(const planned_look *look)
{
    window part = look->part;
    return (bounds){part.x, part.y, part.x + part.width, part.y + part.height};
}

static bool has_rival(const side *others, const text_box *box)
{
    bounds_query near = around(others, box);
    return next_rival(others, box, &near);
}

/* Whether a box from a wider look is better than what a closer look, at `scale`, made of the same place. The closer
 * look wins if the text was not too large for it, if it found the whole of it, or if it found smaller lines there. */
static bool wider_is_better(const text_box *large, double scale, const side *closer)
{
    if (large->rejected || large->height * scale < LARGE_TEXT)
        return false;
    float area = box_area(&large->box), small_lines = 0;
    int line_count = 0;
    bounds_query near = around(closer, large);
    for (const text_box *other; (other = next_rival(closer, large, &near));) {
        float common = box_overlap(&large->box, &other->box);
        if (common > 0.75f * area)
            return false;
        if (other->height < 0.6f * large->height && other->box.length > 2 * other->height) {
            small_lines += common;
            /* From afar a row of turned words passes for letters, and they score less than level ones. */
            bool is_turned_word =
                fabsf(dot(other->box.axis, large->box.axis)) < 0.9f && other->box.length > 3 * other->height;
            line_count += is_turned_word || other->score > large->score - 0.04f;
        }
    }
    return small_lines < 0.3f * area && line_count < 2;
}

static void drop_rivals(const side *others, const text_box *box)
{
    bounds_query near = around(others, box);
    for (text_box *other; (other = next_rival(others, box, &near));)
        other->dropped = true;
}

/* Whether the box lies in the look's part of the page, clear of those edges of it that are not the page's own. */
static bool is_inside(ocrprep_view page, const planned_look *look, const text_box *box)
{
    bounds area = box_bounds(&box->box);
    window part = look->part;
    float edge = EDGE / look->scale;
    return (part.x == 0 || area.left > part.x + edge) && (part.y == 0 || area.top > part.y + edge) &&
           (part.x + part.width == page.width || area.right < part.x + part.width - edge) &&
           (part.y + part.height == page.height || area.bottom < part.y + part.height - edge);
}

/* A letter or two that fill a crop score low at any scale, so they need only beat the pieces that were made of them. */
static bool is_whole_crop(ocrprep_view page, const text_box *large, const side *closer)
{
    if (!text_box_fills(large, page) || large->score < 0.7f)
        return false;
    bounds_query near = around(closer, large);
    for (const text_box *other; (other = next_rival(closer, large, &near));)
        if (other->score >= fminf(large->score, SURE_SCORE))
            return false;
    return true;
}

static void merge_wider(ocrprep_view page, const planned_look *look, const side *fresh, const side *found)
{
    for (text_box *box = fresh->boxes->items; box < fresh->boxes->items + fresh->boxes->count; box++) {
        bool is_better = box->score >= WIDER_SCORE && wider_is_better(box, look->scale * WIDER_STEP, found);
        box->dropped = !is_better && !is_whole_crop(page, box, found);
        if (!box->dropped)
            drop_rivals(found, box);
    }
}

static void merge_closer(const planned_look *look, const side *fresh, const side *found)
{
    for (text_box *box = found->boxes->items; box < found->boxes->items + found->boxes->count; box++) {
        box->dropped = !wider_is_better(box, look->scale, fresh);
        if (!box->dropped)
            drop_rivals(fresh, box);
    }
}

/* Whether a close-up has done better than an earlier box: it may not cut the box off, nor lose part of its text. */
static bool is_outdone(ocrprep_view page, const planned_look *look, const text_box *earlier, const side *fresh)
{
    if (!is_inside(page, look, earlier))
        return false;
    float length = 0;
    bounds_query near = around(fresh, earlier);
    for (const text_box *other; (other = next_rival(fresh, earlier, &near));)
        length += other->box.length;
    /* One that was seen well gives way only where it proves to be a scrap of a longer line, or several lines. */
    bool settled = earlier->height * earlier->seen_at >= SMALL_TEXT && earlier->score >= SURE_SCORE;
    return length > (settled ? 1.8f : 0.7f) * earlier->box.length;
}

/* Drops the earlier boxes that are outdone, then the new ones that meet a box that stays. True if there were such. */
static bool settle_rivals(ocrprep_view page, const planned_look *look, const side *fresh, const side *found)
{
    size_t id;
    for (bounds_query near = {&found->index, seen_by(look)}; bounds_query_next(&near, &id);)
        found->boxes->items[id].dropped = is_outdone(page, look, &found->boxes->items[id], fresh);
    bool any_lost = false;
    for (text_box *box = fresh->boxes->items; box < fresh->boxes->items + fresh->boxes->count; box++)
        if (!box->dropped && has_rival(found, box))
            any_lost = box->dropped = true;
    return any_lost;
}

/* A close-up replaces what was small or weak, and fills in; it leaves the rest alone. */
static void merge_detail(ocrprep_view page, const planned_look *look, const side *fresh, const side *found)
{
    text_box *first = fresh->boxes->items, *end = first + fresh->boxes->count;
    for (text_box *box = first; box < end; box++)
        box->dropped = box->score < SURE_SCORE || !is_inside(page, look, box);
    /* A new box that loses must give back what it had replaced, or that text would have no box at all. */
    while (settle_rivals(page, look, fresh, found))
        continue;
    /* What is weak here too stays as a near miss, for the ink to decide. */
    for (text_box *box = first; box < end; box++) {
        box->rejected |= box->dropped;
        box->dropped = !is_inside(page, look, box) || has_rival(found, box);
    }
}

/* All that a look can change. A large page has hundreds of close-ups, which must not each sort all of its boxes. */
static bounds reach_of(const planned_look *look, const text_boxes *fresh)
{
    bounds reach = seen_by(look);
    for (size_t i = 0; i < fresh->count; i++)
        reach = bounds_union(reach, box_bounds(&fresh->items[i].box));
    return reach;
}

ocrprep_status merge_look(ocrprep_view page, const planned_look *look, text_boxes *fresh, text_boxes *found,
                          ocrprep_error *error)
{
    side new_side = {fresh}, old_side = {found};
    ocrprep_status status = text_boxes_index(fresh, &new_side.index, error);
    if (status == OCRPREP_OK)
        status = text_boxes_index_near(found, reach_of(look, fresh), &old_side.index, error);
    if (status == OCRPREP_OK && look->kind == LOOK_CLOSER)
        merge_closer(look, &new_side, &old_side);
    if (status == OCRPREP_OK && look->kind == LOOK_WIDER)
        merge_wider(page, look, &new_side, &old_side);
    if (status == OCRPREP_OK && look->kind == LOOK_DETAIL)
        merge_detail(page, look, &new_side, &old_side);
    bounds_index_free(&new_side.index);
    bounds_index_free(&old_side.index);

    for (size_t i = 0; i < fresh->count && status == OCRPREP_OK; i++)
        status = text_boxes_add(found, &fresh->items[i], error);
    text_boxes_sweep(found);
    return status;
}
