/* Tells columns of upright characters, as Chinese and Japanese are often set, from lines that lie on their side. The
 * detector finds both as boxes that run down the page. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/page.h"

#define DOWNWARDS 0.9f    /* a cosine */
#define LEAST_LENGTH 1.5f /* in text heights: two characters */
#define MARGIN 0.1f       /* of a box's height, around its window */

/* In logits. A box is judged by its own, and by the mean of all that run down the page. */
#define MOST_WEIGHT 12
#define SIDEWAYS (-8) /* for the sum of the two: the network is far surer of sideways lines than of columns of kana */

static bool runs_down(const text_box *text)
{
    return fabsf(text->box.axis.y) > DOWNWARDS && text->box.length > LEAST_LENGTH * text->height && !is_curved(text);
}

/* A column's box starts at its top left, like any upright text, so its axis runs across it. */
static void make_column(text_box *text)
{
    oriented_box box = text->box;
    ocrprep_point across =
        box.axis.y > 0 ? (ocrprep_point){box.axis.y, -box.axis.x} : (ocrprep_point){-box.axis.y, box.axis.x};
    text->box = (oriented_box){box.centre, across, box.height, box.length};
    text->flags |= REGION_VERTICAL;
    text->walls[0] = text->walls[1] = (wall){0};
}

ocrprep_status find_vertical_columns(text_page *page, ocrprep_error *error)
{
    judged_boxes downward = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->boxes.count && status == OCRPREP_OK; i++) {
        const text_box *text = &page->boxes.items[i];
        float margin = MARGIN * text->box.height;
        if (is_kept(text) && runs_down(text))
            status = judged_boxes_add(&downward, box_grown(&text->box, margin, margin), i, error);
    }
    if (status == OCRPREP_OK)
        status = judge_boxes_closely(page->classifier, LOGIT_VERTICAL, page->pixels, page->pool, &downward, error);
    float mean = mean_logit(&downward, MOST_WEIGHT);
    for (size_t i = 0; i < downward.count && status == OCRPREP_OK; i++)
        if (downward.items[i].logit + mean > SIDEWAYS)
            make_column(&page->boxes.items[downward.items[i].id]);
    free(downward.items);
    return status;
}
