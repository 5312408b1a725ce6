/* Replaces each kept, clean box with boxes that fit its ink. A line is cut into pieces at its wide gaps, so that the
 * passes which join lines can judge each gap. Other straight boxes are only trimmed. */
#include "detect/passes/passes.h"

#include <math.h>

#include "core/error.h"
#include "detect/ink/box_ink.h"

#define HEIGHT_OVER_INK 1.3f /* a text's height, which allows for ascenders and tails, over that of its ink */
#define LEAST_HEIGHT 0.72f   /* of the text height that the network gave */
#define MOST_PADDING 0.12f   /* in text heights */
#define MARGIN_TAKEN 0.7f    /* the share of the margin that is given up to ink outside the network's box */

/* In text heights: what the network's box usually has to spare, at each end and at its top and bottom. */
#define SPARE_END 0.08f
#define SPARE_EDGE 0.03f

static text_box piece_of(const text_page *page, const text_box *whole, bounds extent)
{
    float margin = page->options->margin;
    text_box piece = *whole;
    piece.ink = NULL;
    piece.box = box_with_extent(&whole->box, extent);
    piece.height = CLAMP(HEIGHT_OVER_INK * piece.box.height, LEAST_HEIGHT * whole->height, whole->height);
    piece.padding = CLAMP((whole->box.height - piece.box.height) / 2, -MARGIN_TAKEN * margin * piece.height,
                          MOST_PADDING * piece.height);
    return piece;
}

static void trim(text_box *text)
{
    text->box = box_grown(&text->box, -SPARE_END * fminf(text->height, text->box.length), 0);
    text->padding = -SPARE_EDGE * text->height;
}

ocrprep_status fit_to_ink(text_page *page, ocrprep_error *error)
{
    for (size_t i = 0, count = page->boxes.count; i < count; i++) {
        text_box whole = page->boxes.items[i];
        if (!whole.is_clean && !is_curved(&whole))
            trim(&page->boxes.items[i]);
        if (!is_kept(&whole) || !whole.is_clean)
            continue;
        page->boxes.items[i].state = BOX_REMOVED;
        whole.cut_from = i + 1;
        bounds extent;
        for (size_t at = 0; box_ink_next_piece(page, &whole, &at, &extent);) {
            text_box piece = piece_of(page, &whole, extent);
            TRY(text_boxes_add(&page->boxes, &piece, error));
        }
    }
    return OCRPREP_OK;
}
