#include "detect/text_page.h"

#include <stdlib.h>

#include "detect/ink/box_ink.h"

#define EDGE 0.05f /* of a box's height, at its top and bottom, where a neighbour's accent or tail may lie */

bool is_in_other_box(const text_page *page, const text_box *own, ocrprep_point point)
{
    size_t id;
    for (bounds_query near = {&page->index, {point.x, point.y, point.x, point.y}}; bounds_query_next(&near, &id);) {
        const text_box *other = &page->boxes.items[id];
        oriented_box body = box_grown(&other->box, 0, -EDGE * other->box.height);
        if (other != own && box_contains(&body, point))
            return true;
    }
    return false;
}

void text_page_free(text_page *page)
{
    for (size_t i = 0; i < page->inks.count; i++)
        free(page->inks.items[i].marks.items);
    free(page->inks.items);
    text_boxes_free(&page->boxes);
    text_boxes_free(&page->dropped);
    bounds_index_free(&page->index);
}
