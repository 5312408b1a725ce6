/* Drops the text of a leaf's other side, which shows through faint and mirrored. Faint text that reads the right way
 * round stays. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"

#define FAINT 96    /* grey levels between ink and ground */
#define MARGIN 0.1f /* of a box's height, around its window */

/* In logits. A box is judged by its own, and by the mean of the page's faint boxes. */
#define MOST_WEIGHT 4
#define PLAINLY_MIRRORED 3

ocrprep_status drop_show_through(text_page *page, ocrprep_error *error)
{
    judged_boxes faint = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->boxes.count && status == OCRPREP_OK; i++) {
        const text_box *text = &page->boxes.items[i];
        float margin = MARGIN * text->box.height;
        if (is_kept(text) && text->ink && abs(text->tones.ink - text->tones.ground) < FAINT)
            status = judged_boxes_add(&faint, box_grown(&text->box, margin, margin), i, error);
    }
    if (status == OCRPREP_OK)
        status = judge_boxes(page->classifier, LOGIT_MIRRORED, page->pixels, page->pool, &faint, error);
    float mean = mean_logit(&faint, MOST_WEIGHT);
    for (size_t i = 0; i < faint.count && status == OCRPREP_OK; i++)
        if (faint.items[i].logit + mean > PLAINLY_MIRRORED)
            page->boxes.items[faint.items[i].id].state = BOX_REMOVED;
    free(faint.items);
    return status;
}
