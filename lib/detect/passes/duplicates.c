/* Drops each box that lies within a longer one, or across many smaller lines. Two scales, or both score maps, may each
 * have left a box on the same text. */
#include "detect/passes/passes.h"

#include <math.h>

#define EDGE 0.2f        /* of a box's height, at its top and bottom, in which another line's centre may lie */
#define HIGHER 4         /* a line holds no scraps of its own text that are lower than it by more than this ratio */
#define WITHIN 0.6f      /* of a box's area */
#define SMALLER 0.6f     /* the height of a crossing line, over that of the box */
#define LINE_LENGTH 3    /* in its own heights */
#define CROSSING 0.3f    /* a cosine: a stamp or a watermark lies at more of a slant than this */
#define LEAST_CROSSERS 3 /* a count */
#define CROSSED 0.4f     /* of a box's area */

static bool is_within(const text_box *text, const text_box *longer)
{
    oriented_box body = box_grown(&longer->box, 0, -EDGE * longer->box.height);
    return longer->box.length >= text->box.length && longer->height < HIGHER * text->height &&
           box_contains(&body, text->box.centre) &&
           box_overlap(&text->box, &longer->box) > WITHIN * box_area(&text->box);
}

static bool is_crossed_by(const text_box *text, const text_box *line)
{
    return line->height < SMALLER * text->height && line->box.length > LINE_LENGTH * line->height &&
           fabsf(dot(line->box.axis, text->box.axis)) < CROSSING;
}

/* At a coarse scale, the words at the edge of a paragraph pass for the letters of one large line. */
static bool is_duplicate(const text_page *page, const text_box *text)
{
    float crossed = 0;
    int crossers = 0;
    size_t id;
    for (bounds_query near = boxes_near(page, &text->box); bounds_query_next(&near, &id);) {
        const text_box *other = &page->boxes.items[id];
        if (other == text || !is_kept(other) || is_curved(other))
            continue;
        if (is_within(text, other))
            return true;
        float common = is_crossed_by(text, other) ? box_overlap(&text->box, &other->box) : 0;
        crossed += common;
        crossers += common > 0;
    }
    return crossers >= LEAST_CROSSERS && crossed > CROSSED * box_area(&text->box);
}

ocrprep_status drop_duplicates(text_page *page, ocrprep_error *error)
{
    (void)error;
    for (text_box *text = page->boxes.items; text < page->boxes.items + page->boxes.count; text++)
        if (is_duplicate(page, text))
            text->state = BOX_REMOVED;
    return OCRPREP_OK;
}
