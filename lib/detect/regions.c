#include "detect/regions.h"

#include <math.h>

#include "detect/clip.h"
#include "detect/layout/axis.h"
#include "detect/outline.h"
#include "detect/refine.h"

/* In text heights. */
#define LEAST_MARGIN 0.06f /* kept however close the next line is */
#define ROOM_BESIDE 0.17f  /* added to the ends of a box that fits its ink, since the network's own boxes have it */

#define LEAST_SNAPPED 10 /* pixels: half a pixel would matter in a smaller box */

#define PARALLEL 0.99f /* a cosine */
#define LOOSE_EDGE \
    0.2f /* the share of a box's height, at top and bottom, that may be given up if it does not fit its ink */
#define GAP_SHARE 0.33f /* the most that a box takes of the gap to the next, so that a gutter stays open */
#define BODY 0.5f /* the share of such a box's height, about its middle, that another line's margin keeps out of */

/* The box with its margin, which stops short of the body of any line above or below, of any box beside it, and of
 * its walls. */
static oriented_box with_margin(const text_page *found, const text_box *text)
{
    float margin = found->options->margin * text->height;
    oriented_box wanted =
        box_grown(&text->box, margin + (text->is_clean ? ROOM_BESIDE * text->height : 0), margin + text->padding);
    /* Ink is never given up, but a box that is only the network's guess may be too high. */
    oriented_box least = box_grown(&text->box, 0, text->is_clean ? 0 : -LOOSE_EDGE * text->box.height);
    bounds own = box_extent(&least), extent = box_extent(&wanted);
    float least_margin = text->is_clean ? LEAST_MARGIN * text->height : 0;
    oriented_box reach = box_grown(&wanted, (wanted.length - text->box.length) / 2 / GAP_SHARE, 0);
    size_t id;
    for (bounds_query near = boxes_near(found, &reach); bounds_query_next(&near, &id);) {
        const text_box *other = &found->boxes.items[id];
        if (other == text || other->band.count > 0 || fabsf(dot(other->box.axis, text->box.axis)) < PARALLEL)
            continue;
        oriented_box body = {other->box.centre, text->box.axis, other->box.length,
                             (other->is_clean ? 1 : BODY) * other->box.height};
        bounds place = box_extent_of(&text->box, &body);
        bool stacked =
            fminf(place.right, own.right) - fmaxf(place.left, own.left) > (text->is_clean ? 0 : text->box.length / 2);
        float middle = (place.top + place.bottom) / 2;
        if (stacked && middle < own.top)
            extent.top = fmaxf(extent.top, fminf(place.bottom, own.top - least_margin));
        else if (stacked && middle > own.bottom)
            extent.bottom = fminf(extent.bottom, fmaxf(place.top, own.bottom + least_margin));
        else if (place.top < own.bottom && place.bottom > own.top && place.left >= own.right)
            extent.right = fminf(extent.right, own.right + GAP_SHARE * (place.left - own.right));
        else if (place.top < own.bottom && place.bottom > own.top && place.right <= own.left)
            extent.left = fmaxf(extent.left, own.left - GAP_SHARE * (own.left - place.right));
    }
    bounds cell = text_box_cell(text);
    extent.left = fmaxf(extent.left, fminf(cell.left, own.left));
    extent.right = fminf(extent.right, fmaxf(cell.right, own.right));
    return box_with_extent(&text->box, extent);
}

/* Moves each point of a band outwards across it, and its two ends along it. */
static void widen_band(polygon *band, float margin)
{
    ocrprep_point *points = band->items;
    size_t last = band->count - 1;
    for (size_t i = 0; i < band->count / 2; i++) {
        ocrprep_point top = points[i], bottom = points[last - i];
        float height = fmaxf(point_distance(top, bottom), 1);
        oriented_box rung = {{(top.x + bottom.x) / 2, (top.y + bottom.y) / 2},
                             {(bottom.y - top.y) / height, (top.x - bottom.x) / height}};
        float along = i == 0 ? -margin : i + 1 == band->count / 2 ? margin : 0;
        points[i] = box_to_page(&rung, along, -height / 2 - margin);
        points[last - i] = box_to_page(&rung, along, height / 2 + margin);
    }
}

/* The crop of a level box with whole corners is the page's own pixels, with none of the blur of sampling between them.
 */
static void snap_if_level(const oriented_box *box, ocrprep_point corners[4])
{
    if (!axis_is_level(box->axis) || fminf(box->length, box->height) < LEAST_SNAPPED)
        return;
    const bounds area = box_bounds(box);
    for (int i = 0; i < 4; i++)
        corners[i] = (ocrprep_point){rintf(corners[i].x < box->centre.x ? area.left : area.right),
                                     rintf(corners[i].y < box->centre.y ? area.top : area.bottom)};
}

static ocrprep_status add_region(const text_page *found, const text_box *text, ocrprep_page *page, ocrprep_error *error)
{
    ocrprep_region *region = page_add_region(page);
    if (!region)
        return FAIL_MEMORY(error);
    region->score = text->score;
    region->flags = text->flags;
    oriented_box box = with_margin(found, text);
    if (text->band.count > 0) {
        TRY(polygon_set(&region->outline, text->band.items, text->band.count, error));
        widen_band(&region->outline, found->options->margin * text->height);
        box = box_around(&box, region->outline.items, region->outline.count);
        region->flags |= REGION_CURVED;
    }
    box_corners(&box, region->points);
    if (text->is_clean)
        snap_if_level(&box, region->points);
    if (found->options->clamps_corners)
        clamp_points(&(polygon){region->points, 4}, found->pixels.width, found->pixels.height);
    else if (!is_curved(text))
        clip_if_straight(region->points, found->pixels.width, found->pixels.height);
    region_round(region);
    if (is_kept(text))
        return OCRPREP_OK;
    TRY(text_replace(&region->dropped_by, text->decided_by->name, error));
    return text_replace(&region->skipped, text->state == BOX_REMOVED ? text->decided_by->reason : "low score", error);
}

ocrprep_status add_regions(text_page *found, ocrprep_page *page, ocrprep_error *error)
{
    TRY(text_boxes_index(&found->boxes, &found->index, error));
    for (size_t i = 0; i < found->boxes.count; i++) {
        const text_box *text = &found->boxes.items[i];
        if (is_kept(text) || found->options->keep_rejected)
            TRY(add_region(found, text, page, error));
        else
            page->low_scores += !is_in_other_box(found, text, text->box.centre);
    }
    for (size_t i = 0; i < found->dropped.count; i++)
        TRY(add_region(found, &found->dropped.items[i], page, error));
    return found->options->outlines ? outline_regions(found->pixels, found->pool, page, error) : OCRPREP_OK;
}
