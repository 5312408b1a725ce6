/* Drops the text of a leaf's other side, which shows through faint and mirrored. Faint text that reads the right way
 * round stays. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"

#define FAINT 96    /* grey levels between ink and ground */
#define PAPER 150   /* the least grey of a ground that ink can show through */
#define MARGIN 0.1f /* of a box's height, around its window */

/* In logits. A box is judged by its own, and by the mean of the page's faint boxes, near misses included. */
#define MOST_WEIGHT 4
#define PLAINLY_MIRRORED 2
#define GHOST_PRIOR 2.2f /* for a box that is fainter than any ink, whose letters are too blurred to tell much */

static int contrast_of(const text_box *text)
{
    return text->tones.ground - text->tones.ink;
}

/* It doubles as the contrast falls to nothing. */
static float ghost_prior(const text_box *text)
{
    float share = (float)contrast_of(text) / FAINTEST_INK;
    return share < 1 ? GHOST_PRIOR * (2 - share) : 0;
}

ocrprep_status drop_show_through(text_page *page, ocrprep_error *error)
{
    judged_boxes faint = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->boxes.count && status == OCRPREP_OK; i++) {
        const text_box *text = &page->boxes.items[i];
        float margin = MARGIN * text->box.height;
        if (text->tones.ground >= PAPER && contrast_of(text) > 0 && contrast_of(text) < FAINT)
            status = judged_boxes_add(&faint, box_grown(&text->box, margin, margin), i, error);
    }
    if (status == OCRPREP_OK)
        status = judge_boxes_closely(page->classifier, LOGIT_MIRRORED, page->pixels, page->pool, &faint, error);
    float mean =
        mean_logit(&faint, MOST_WEIGHT) * (faint.count - 1.0f) / (faint.count + 1.0f); /* few boxes tell little */
    for (size_t i = 0; i < faint.count && status == OCRPREP_OK; i++) {
        text_box *text = &page->boxes.items[faint.items[i].id];
        if (faint.items[i].logit + mean + ghost_prior(text) > PLAINLY_MIRRORED)
            text->state = BOX_REMOVED;
    }
    free(faint.items);
    return status;
}
