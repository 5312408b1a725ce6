/* Removes the near misses that lie under kept boxes, before a later pass can raise them into a second box on their
 * text.
 */
#include "detect/passes/passes.h"

#define COVERED 0.3f /* of a near miss's area */

static bool is_covered(const text_page *page, const text_box *text)
{
    float covered = 0;
    size_t id;
    for (bounds_query near = boxes_near(page, &text->box); bounds_query_next(&near, &id);)
        covered += box_overlap(&text->box, &page->boxes.items[id].box);
    return covered > COVERED * box_area(&text->box);
}

ocrprep_status remove_covered_misses(text_page *page, ocrprep_error *error)
{
    (void)error;
    for (text_box *text = page->boxes.items; text < page->boxes.items + page->boxes.count; text++)
        if (!is_kept(text) && is_covered(page, text))
            text->state = BOX_REMOVED;
    return OCRPREP_OK;
}
