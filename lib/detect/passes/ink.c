/* Reads the marks of ink in and around each straight box, and finds which boxes are clean. It changes no box's shape;
 * the passes after it work from what it found. */
#include "detect/passes/passes.h"

#include "core/error.h"
#include "detect/ink/box_ink.h"

static ocrprep_status read_box(void *context, size_t index, ocrprep_error *error)
{
    const text_page *page = context;
    text_box *text = &page->boxes.items[index];
    if (is_curved(text))
        return OCRPREP_OK;
    text->ink = &page->inks.items[index];
    return box_ink_read(page, text, text->box.axis, error);
}

ocrprep_status read_ink(text_page *page, ocrprep_error *error)
{
    page->inks.items = alloc_zeroed(page->boxes.count, sizeof *page->inks.items);
    if (!page->inks.items)
        return FAIL_MEMORY(error);
    page->inks.count = page->boxes.count;
    TRY(parallel_for(page->pool, page->boxes.count, read_box, page, error));
    for (size_t i = 0; i < page->boxes.count; i++)
        if (page->boxes.items[i].ink)
            box_ink_apply(&page->boxes.items[i]);
    return OCRPREP_OK;
}
