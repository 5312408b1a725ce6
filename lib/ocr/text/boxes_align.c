/* Each look knows only its own kernels, and the network's heading is level even on a page that lies sideways. So once
 * the whole page is known, its long lines settle the axis of the boxes that are too short to show their own. */
#include "ocr/text/boxes.h"

#include <math.h>

#include "core/memory.h"
#include "ocr/text/axis.h"

#define ENOUGH_LINES 700 /* a vote's weight: one long line, or six short ones */
#define AGREEMENT 0.8f
#define KERNEL_STRETCH 2.2f /* a kernel is this much more slender than its box */

static float stretch_of(const text_box *text)
{
    return MAX(text->box.length, text->box.height) / MAX(MIN(text->box.length, text->box.height), 1);
}

/* False if the page has too few lines, or they run several ways. */
static bool find_page_axis(const text_boxes *boxes, ocrprep_point *axis)
{
    axis_vote vote = {0};
    for (const text_box *text = boxes->items; text < boxes->items + boxes->count; text++)
        if (!text->rejected && text->band.count == 0)
            axis_vote_add(&vote, text->box.axis, KERNEL_STRETCH * text->box.length / MAX(text->box.height, 1));
    *axis = rightwards(axis_vote_result(&vote));
    return vote.weight >= ENOUGH_LINES && hypot(vote.x, vote.y) >= AGREEMENT * vote.weight;
}

void text_boxes_align(text_boxes *boxes)
{
    ocrprep_point page;
    if (!find_page_axis(boxes, &page))
        return;
    bool is_straight = fabsf(page.x * page.y) < 1e-6f;
    /* Across a level page, a short word may well be set sideways. */
    float longest_across = fabsf(page.y) > 0.7f ? 3.5f : 1.8f;
    for (text_box *text = boxes->items; text < boxes->items + boxes->count; text++) {
        float agreement = fabsf(dot(text->box.axis, page)), stretch = stretch_of(text);
        float off = acosf(fminf(agreement, 1)) * 180 / (float)M_PI;
        if (text->band.count == 0 && agreement < 0.3f && stretch < longest_across) {
            text->box = (oriented_box){text->box.centre, page, text->box.height, text->box.length};
            text->height = text->box.height;
            text->letters_across = false;
            text->follows_page = is_straight;
        } else if (text->band.count == 0 && off < AXIS_DOUBT / (KERNEL_STRETCH * stretch)) {
            text->box.axis = page;
            text->follows_page = is_straight;
        }
    }
}
