#include "detect/text/regions.h"

#include <math.h>

#include "core/memory.h"
#include "detect/text/align.h"
#include "detect/text/ink.h"
#include "detect/text/rules.h"
#include "peers/shapes.h"

/* In text heights. */
#define LEAST_MARGIN 0.06f /* kept however close the next line is */
#define ROOM_BESIDE 0.17f  /* added to the ends of a box that fits its ink, since the network's own boxes have it */

#define GAP_SHARE 0.33f /* the most that a box takes of the gap to the next, so that a gutter stays open */
#define BODY 0.5f /* the share of a loose box's height, about its middle, that another line's margin keeps out of */

typedef struct finishing {
    const ocrprep_settings *settings;
    ocrprep_view image;
    const text_boxes *boxes;
    bounds_index index;
} finishing;

/* The box with its margin, which stops short of the body of any line above or below, of any box beside it, and of
 * its walls. */
static oriented_box with_margin(const finishing *job, const text_box *text)
{
    float margin = job->settings->shape.margin * text->height;
    oriented_box wanted =
        box_grown(&text->box, margin + (text->is_print ? ROOM_BESIDE * text->height : 0), margin + text->room);
    /* Ink is never given up, but a box that is only the network's guess may be too high. */
    oriented_box least = box_grown(&text->box, 0, text->is_print ? 0 : -0.2f * text->box.height);
    bounds own = box_extent(&least), extent = box_extent(&wanted);
    float least_margin = text->is_print ? LEAST_MARGIN * text->height : 0;
    oriented_box reach = box_grown(&wanted, (wanted.length - text->box.length) / 2 / GAP_SHARE, 0);
    size_t id;
    for (bounds_query near = {&job->index, box_bounds(&reach)}; bounds_query_next(&near, &id);) {
        const text_box *other = &job->boxes->items[id];
        if (other == text || other->band.count > 0 || fabsf(dot(other->box.axis, text->box.axis)) < 0.99f)
            continue;
        oriented_box body = {other->box.centre, text->box.axis, other->box.length,
                             (other->is_print ? 1 : BODY) * other->box.height};
        bounds place = box_extent_of(&text->box, &body);
        bool stacked =
            fminf(place.right, own.right) - fmaxf(place.left, own.left) > (text->is_print ? 0 : text->box.length / 2);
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

static ocrprep_status add_region(const finishing *job, const text_box *text, ocrprep_page *page, ocrprep_error *error)
{
    ocrprep_region *region = page_add_region(page);
    if (!region)
        return FAIL_MEMORY(error);
    region->score = text->score;
    region->flags = text->flags;
    oriented_box box = with_margin(job, text);
    if (text->band.count > 0) {
        TRY(polygon_set(&region->outline, text->band.items, text->band.count, error));
        widen_band(&region->outline, job->settings->shape.margin * text->height);
        box = box_around(&box, region->outline.items, region->outline.count);
        region->flags |= REGION_CURVED;
    }
    box_corners(&box, region->points);
    if (text->band.count == 0)
        clip_if_straight(region->points, job->image.width, job->image.height);
    region_round(region);
    return text_replace(&region->skipped, text->rejected ? "low score" : NULL, error);
}

static ocrprep_status refine(const ocrprep_engine *engine, ocrprep_view image, text_boxes *boxes, ocrprep_error *error)
{
    TRY(align_tilts(boxes, error));
    TRY(align_quarters(image, boxes, error));
    TRY(cells_part(image, boxes, error));
    TRY(ink_read(engine, image, boxes, error));
    TRY(doubles_drop(boxes, error));
    if (engine->settings->shape.min_score <= INK_SCORE) {
        TRY(ink_find_vertical(image, boxes, error));
        TRY(ink_add_lone_marks(engine, image, boxes, error));
    }
    return engine->settings->search.level == LEVEL_LINE ? lines_join(image, boxes, error)
                                                        : words_join(image, boxes, error);
}

ocrprep_status text_regions(const ocrprep_engine *engine, ocrprep_view image, text_boxes *boxes, ocrprep_page *page,
                            ocrprep_error *error)
{
    const ocrprep_settings *settings = engine->settings;
    if (settings->search.ink && !settings->search.score_map && !settings->models.model)
        TRY(refine(engine, image, boxes, error));
    finishing job = {settings, image, boxes};
    ocrprep_status status = text_boxes_index(boxes, &job.index, error);
    for (size_t i = 0; i < boxes->count && status == OCRPREP_OK; i++)
        if (!boxes->items[i].rejected || settings->search.keep_rejected)
            status = add_region(&job, &boxes->items[i], page, error);
    bounds_index_free(&job.index);
    return status;
}
