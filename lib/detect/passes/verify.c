/* A second network sees each doubtful box, enlarged and straight. It lowers the scores of icons, textures and rows of
 * dashes, and raises those of near misses that are plainly text. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"

#define CONTEXT 0.25f /* of a box's height, on each side, as in training */
#define SHORT 2.5f    /* text heights */

#define DOCUMENT_BOXES 20      /* a count */
#define REACH 0.15f            /* below the least score, from where a box may still be raised */
#define SURE_IN_DOCUMENT 0.86f /* a score that needs no second opinion there: mistakes are rare, and boxes many */

/* A logit lowers a score from 0 down, and raises it from PLAINLY_TEXT up, by so much for each unit. */
#define PLAINLY_TEXT 1
#define LOSS 0.03f
#define GAIN 0.02f

/* Whether the page has many kept boxes of clean ink. Such a page has little texture to mistake for text. */
static bool is_document(const text_page *page)
{
    size_t clean = 0;
    for (size_t i = 0; i < page->boxes.count; i++)
        clean += is_kept(&page->boxes.items[i]) && page->boxes.items[i].is_clean;
    return clean >= DOCUMENT_BOXES;
}

static bool is_doubtful(const text_page *page, bool in_document, const text_box *text)
{
    if (is_curved(text) || text_box_fills(text, page->pixels))
        return false;
    /* Alone, a character looks much like an icon or a speck. Its page tells more about it. */
    if (in_document && (text->box.length < SHORT * text->height || text->score >= SURE_IN_DOCUMENT))
        return false;
    return text->score > page->options->min_score - REACH;
}

static void correct(text_box *text, float logit)
{
    if (logit < 0) {
        text->score = fmaxf(text->score + LOSS * logit, 0);
    } else if (logit > PLAINLY_TEXT) {
        text->score += fminf(GAIN * (logit - PLAINLY_TEXT), (1 - text->score) / 2);
        text->state = BOX_KEPT; /* its score alone is to decide */
    }
}

ocrprep_status rescore_by_network(text_page *page, ocrprep_error *error)
{
    if (!page->verifier.classify)
        return OCRPREP_OK;
    bool in_document = is_document(page);
    judged_boxes doubtful = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->boxes.count && status == OCRPREP_OK; i++) {
        const text_box *text = &page->boxes.items[i];
        float context = CONTEXT * text->box.height;
        if (is_doubtful(page, in_document, text))
            status = judged_boxes_add(&doubtful, box_grown(&text->box, context, context), i, error);
    }
    if (status == OCRPREP_OK)
        status = judge_boxes(page->verifier, LOGIT_TEXT, page->pixels, page->pool, &doubtful, error);
    for (size_t i = 0; i < doubtful.count && status == OCRPREP_OK; i++)
        correct(&page->boxes.items[doubtful.items[i].id], doubtful.items[i].logit);
    free(doubtful.items);
    return status;
}
