/* Moves each score by the box's ink and by the rest of the page. The network mistakes texture for text, and doubts lone
 * characters, whether in a document or in a crop of their own. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/box_ink.h"

/* Shares of a score's distance from 1. */
#define CLEAN_BONUS 0.22f
#define CLUTTER_COST 0.33f

#define LEAST_COMPANY 5  /* kept, clean boxes of like height */
#define LIKE_HIGHER 1.7f /* ratios of heights that count as alike */
#define LIKE_LOWER 1.5f
#define CRUMB_HEIGHT 0.45f /* in the page's usual text heights */
#define CRUMB_LENGTH 1.5f
#define FLAT 1.6f /* the length over the height of a dash */

static bool has_company(const height_list *clean, const text_box *text)
{
    return heights_below(clean, LIKE_HIGHER * text->height) >=
           heights_below(clean, text->height / LIKE_LOWER) + LEAST_COMPANY;
}

/* Much smaller than a letter of the page's usual text. */
static bool is_crumb(const height_list *clean, const text_box *text)
{
    float usual = clean->items[clean->count / 2];
    return text->height < CRUMB_HEIGHT * usual && text->box.length < CRUMB_LENGTH * usual;
}

/* Its ink is one long piece, as that of a dashed line is. */
static bool is_flat(const text_page *page, const text_box *text)
{
    size_t at = 0;
    bounds first, second;
    return box_ink_next_piece(page, text, &at, &first) && !box_ink_next_piece(page, text, &at, &second) &&
           first.right - first.left > FLAT * (first.bottom - first.top);
}

static float new_score(const text_page *page, const height_list *clean, bool in_document, const text_box *text)
{
    if (text->is_clean && text_box_fills(text, page->pixels))
        return fmaxf(text->score, INK_SCORE);
    bool in_company = has_company(clean, text);
    if (text->is_clean && in_company && !is_flat(page, text))
        return text->score + CLEAN_BONUS * (1 - text->score);
    bool is_doubtful = in_document ? is_crumb(clean, text) : !text->is_clean && !in_company && !is_curved(text);
    return is_doubtful ? text->score - CLUTTER_COST * (1 - text->score) : text->score;
}

ocrprep_status rescore_by_context(text_page *page, ocrprep_error *error)
{
    height_list clean;
    TRY(text_boxes_heights(&page->boxes, true, &clean, error));
    bool in_document = is_document(page);
    for (size_t i = 0; i < page->boxes.count; i++)
        page->boxes.items[i].score = new_score(page, &clean, in_document, &page->boxes.items[i]);
    free(clean.items);
    return OCRPREP_OK;
}
