/* Two looks, or both maps, may each have left a box on the same text. */
#include "detect/text/ink.h"

#include <math.h>

#include "core/error.h"

#define CROSSING 0.3f /* a cosine: a stamp or a watermark lies at more of a slant than this */
#define LEAST_CROSSERS 3

static bool is_within(const text_box *text, const text_box *longer)
{
    oriented_box body = box_grown(&longer->box, 0, -0.2f * longer->box.height);
    return longer->box.length >= text->box.length && longer->height < 2 * text->height &&
           box_contains(&body, text->box.centre) && box_overlap(&text->box, &longer->box) > 0.6f * box_area(&text->box);
}

static bool is_crossed_by(const text_box *text, const text_box *line)
{
    return line->height < 0.6f * text->height && line->box.length > 3 * line->height &&
           fabsf(dot(line->box.axis, text->box.axis)) < CROSSING;
}

/* From afar, the words at the edge of a paragraph pass for the letters of one large line. */
static bool is_double(const text_boxes *boxes, const bounds_index *index, const text_box *text)
{
    float crossed = 0;
    int crossers = 0;
    size_t id;
    for (bounds_query near = {index, box_bounds(&text->box)}; bounds_query_next(&near, &id);) {
        const text_box *other = &boxes->items[id];
        if (other == text || other->dropped || other->band.count > 0)
            continue;
        if (is_within(text, other))
            return true;
        float common = is_crossed_by(text, other) ? box_overlap(&text->box, &other->box) : 0;
        crossed += common;
        crossers += common > 0;
    }
    return crossers >= LEAST_CROSSERS && crossed > 0.4f * box_area(&text->box);
}

ocrprep_status doubles_drop(text_boxes *boxes, ocrprep_error *error)
{
    bounds_index index = {0};
    ocrprep_status status = text_boxes_index(boxes, &index, error);
    for (text_box *text = boxes->items; text < boxes->items + boxes->count && status == OCRPREP_OK; text++)
        text->dropped = text->dropped || is_double(boxes, &index, text);
    bounds_index_free(&index);
    text_boxes_sweep(boxes);
    return status;
}
