/* Adds to a clean box's ink what the network left out at its ends: a minus sign, a bracket, a full stop, a letter. */
#include "detect/passes/passes.h"

#include <math.h>

#include "detect/ink/box_ink.h"

/* In text heights. */
#define LINE_REACH 0.7f   /* from the end of a line's ink to a sign */
#define CLOSE_REACH 0.15f /* the same from a word, and to a dot */
#define DOT 0.22f
#define OVERHANG 0.25f /* of a sign, above or below the box's ink */
#define SINKING 0.1f   /* of its centre, below that ink, as a comma's */

static void take_if_sign(const text_page *page, const text_box *text, ink_mark *mark)
{
    bounds ink = text->ink->extent;
    float height = text->height, gap = fmaxf(ink.left - mark->area.right, mark->area.left - ink.right);
    bool is_dot = fmaxf(mark_width(mark), mark_height(mark)) < DOT * height;
    float reach = is_dot || page->options->level == LEVEL_WORD ? CLOSE_REACH : LINE_REACH;
    bool is_in_row = mark->area.top > ink.top - OVERHANG * height &&
                     mark->area.bottom < ink.bottom + OVERHANG * height && mark_centre(mark).y > ink.top &&
                     mark_centre(mark).y < ink.bottom + SINKING * height;
    if (!mark->own && is_in_row && gap < reach * height && mark->size > SPECK * height * height &&
        box_ink_is_free(page, text, mark))
        box_ink_take(text->ink, mark);
}

ocrprep_status take_signs(text_page *page, ocrprep_error *error)
{
    (void)error;
    for (const text_box *text = page->boxes.items; text < page->boxes.items + page->boxes.count; text++) {
        size_t count = text->is_clean ? text->ink->marks.count : 0;
        /* One sign brings the next within reach, so each end is followed outwards. */
        for (size_t i = 0; i < count; i++)
            take_if_sign(page, text, &text->ink->marks.items[i]);
        for (size_t i = count; i-- > 0;)
            take_if_sign(page, text, &text->ink->marks.items[i]);
    }
    return OCRPREP_OK;
}
