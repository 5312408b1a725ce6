/* Splits boxes at the ruled lines of a table, and gives each box its walls. The network reads straight across such a
 * line where the text of two cells comes close to it. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/ruling.h"

/* In text heights. */
#define SLIVER 0.45f /* by which a box overshoots its text at most */
#define BODY 0.25f   /* above and below the middle of a row */

#define MOST 0.6f /* a part with this share of its box is kept without a look at its pixels */

static bool is_blank(ocrprep_view page, const text_box *part)
{
    int darkest = UINT8_MAX, lightest = 0, across = (int)(BODY * part->height), along = (int)(part->box.length / 2) - 1;
    for (int u = -along; u <= along; u++) {
        for (int v = -across; v <= across; v++) {
            int grey = page_grey(page, box_to_page(&part->box, u, v));
            darkest = MIN(darkest, grey);
            lightest = MAX(lightest, grey);
        }
        if (lightest - darkest >= FAINTEST_INK)
            return false;
    }
    return true;
}

static ocrprep_status split_box(text_page *page, size_t at, bounds_list *ruling, ocrprep_error *error)
{
    const text_box whole = page->boxes.items[at];
    TRY(ruling_find(page->pixels, &whole, ruling, error));
    page->boxes.items[at].state = BOX_REMOVED;
    for (size_t i = 0; i <= ruling->count; i++) {
        text_box part = ruling_part(&whole, ruling, i);
        bool is_most = part.box.length > MOST * whole.box.length;
        if (!is_most && (part.box.length < SLIVER * whole.height || is_blank(page->pixels, &part)))
            continue;
        if (page->boxes.items[at].state == BOX_REMOVED)
            page->boxes.items[at] = part; /* the first part takes the place of the whole */
        else
            TRY(text_boxes_add(&page->boxes, &part, error));
    }
    return OCRPREP_OK;
}

ocrprep_status split_at_ruling(text_page *page, ocrprep_error *error)
{
    bounds_list ruling = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0, count = page->boxes.count; i < count && status == OCRPREP_OK; i++)
        if (!is_curved(&page->boxes.items[i]))
            status = split_box(page, i, &ruling, error);
    free(ruling.items);
    return status;
}
