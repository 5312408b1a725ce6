#include "detect/text/evidence.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "detect/text/ink.h"
#include "detect/text/verify.h"

/* How much of a score's distance from 1 the ink can make up, or add. */
#define PRINT_BONUS 0.22f
#define CLUTTER_COST 0.33f
#define LEAST_COMPANY 5 /* sure boxes of print, of like height */
#define DOCUMENT 20     /* the same, of any height: such a page has little texture to mistake */

static bool has_company(const height_list *print, const text_box *text)
{
    return heights_below(print, 1.7f * text->height) >= heights_below(print, text->height / 1.5f) + LEAST_COMPANY;
}

static bool is_hidden(const text_boxes *boxes, const bounds_index *index, const text_box *text)
{
    size_t id;
    for (bounds_query near = {index, box_bounds(&text->box)}; bounds_query_next(&near, &id);)
        if (box_overlap(&text->box, &boxes->items[id].box) > 0.3f * box_area(&text->box))
            return true;
    return false;
}

/* Much smaller than a letter of the page's usual print. */
static bool is_crumb(const height_list *print, const text_box *text)
{
    float usual = print->items[print->count / 2];
    return text->height < 0.45f * usual && text->box.length < 1.5f * usual;
}

/* Texture is what the network mistakes for text, and lone characters, in a document or in a crop of their own, are what
 * it doubts. */
static float weighed_score(ocrprep_view page, const height_list *print, const text_box *text)
{
    if (text->is_print && text_box_fills(text, page))
        return fmaxf(text->score, INK_SCORE);
    bool in_company = has_company(print, text);
    if (text->is_print && in_company && !text->is_flat)
        return text->score + PRINT_BONUS * (1 - text->score);
    bool is_doubtful =
        print->count >= DOCUMENT ? is_crumb(print, text) : !text->is_print && !in_company && text->band.count == 0;
    return is_doubtful ? text->score - CLUTTER_COST * (1 - text->score) : text->score;
}

ocrprep_status evidence_weigh(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes,
                              const bounds_index *index, ocrprep_error *error)
{
    height_list print;
    TRY(text_boxes_heights(boxes, true, &print, error));
    text_box *first = boxes->items, *end = first + boxes->count;
    for (text_box *text = first; text < end; text++) {
        text->dropped = text->rejected && is_hidden(boxes, index, text);
        text->score = weighed_score(page, &print, text);
    }
    bool is_document = print.count >= DOCUMENT;
    free(print.items);
    TRY(verify_boxes(engine, page, is_document, boxes, error));
    for (text_box *text = first; text < end; text++)
        text->rejected = text->score < engine->settings->shape.min_score || (text->rejected && !text->is_print);
    return OCRPREP_OK;
}
