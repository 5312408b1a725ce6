/* All that a pass sees: the pixels, the options, and the boxes with an index. */
#ifndef DETECT_TEXT_PAGE_H
#define DETECT_TEXT_PAGE_H

#include "core/threads.h"
#include "detect/options.h"
#include "detect/text_box.h"
#include "detect/window.h"

#define INK_SCORE 0.75f /* of text that the ink alone has shown: the default least score */

typedef struct text_page {
    ocrprep_view pixels;
    const detect_options *options;
    thread_pool *pool; /* may be NULL */
    window_classifier classifier;
    window_classifier verifier; /* its `classify` is NULL if the weights have none */
    text_boxes boxes;           /* a pass may change them, mark them as removed and add more, but not reorder them */
    bounds_index index;         /* of the boxes that were kept when the pass began */
    text_boxes dropped;         /* with `keep_rejected`, those that a pass removed without replacing them */
    struct {
        struct box_ink *items;
        size_t count;
    } inks; /* what the boxes' `ink` points to */
} text_page;

/* A query for the indexed boxes whose bounds meet those of this one. */
static inline bounds_query boxes_near(const text_page *page, const oriented_box *box)
{
    return (bounds_query){&page->index, box_bounds(box)};
}

/* Whether the point lies in an indexed box other than `own`, short of that box's top and bottom edges. */
bool is_in_other_box(const text_page *page, const text_box *own, ocrprep_point point);

void text_page_free(text_page *page);

#endif
