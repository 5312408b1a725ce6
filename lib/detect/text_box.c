#include "detect/text_box.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

bounds text_box_cell(const text_box *text)
{
    const wall *before = &text->walls[0], *after = &text->walls[1];
    return (bounds){before->present ? box_from_page(&text->box, before->face).x : -INFINITY, -INFINITY,
                    after->present ? box_from_page(&text->box, after->face).x : INFINITY, INFINITY};
}

ocrprep_status text_boxes_add(text_boxes *boxes, text_box *added, ocrprep_error *error)
{
    text_box *place = LIST_ADD(boxes);
    if (!place)
        return FAIL_MEMORY(error);
    *place = *added;
    added->band = (polygon){0};
    return OCRPREP_OK;
}

void text_boxes_sweep(text_boxes *boxes)
{
    size_t kept = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        if (boxes->items[i].state == BOX_REMOVED)
            polygon_free(&boxes->items[i].band);
        else
            boxes->items[kept++] = boxes->items[i];
    }
    boxes->count = kept;
}

ocrprep_status text_boxes_index_near(const text_boxes *boxes, bounds area, bounds_index *index, ocrprep_error *error)
{
    index->count = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        bounds own = box_bounds(&boxes->items[i].box);
        if (is_kept(&boxes->items[i]) && bounds_meet(own, area))
            TRY(bounds_index_add(index, own, i, error));
    }
    bounds_index_build(index);
    return OCRPREP_OK;
}

ocrprep_status text_boxes_index(const text_boxes *boxes, bounds_index *index, ocrprep_error *error)
{
    return text_boxes_index_near(boxes, (bounds){-INFINITY, -INFINITY, INFINITY, INFINITY}, index, error);
}

ocrprep_status text_boxes_heights(const text_boxes *boxes, bool clean_only, height_list *heights, ocrprep_error *error)
{
    *heights = (height_list){alloc_array(boxes->count, sizeof *heights->items)};
    if (!heights->items)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < boxes->count; i++)
        if (is_kept(&boxes->items[i]) && (boxes->items[i].is_clean || !clean_only))
            heights->items[heights->count++] = boxes->items[i].height;
    qsort(heights->items, heights->count, sizeof *heights->items, compare_floats);
    return OCRPREP_OK;
}

size_t heights_below(const height_list *heights, float limit)
{
    size_t low = 0, high = heights->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (heights->items[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void text_boxes_free(text_boxes *boxes)
{
    for (size_t i = 0; i < boxes->count; i++)
        polygon_free(&boxes->items[i].band);
    free(boxes->items);
    *boxes = (text_boxes){0};
}

ocrprep_status bounds_list_add(bounds_list *list, bounds area, ocrprep_error *error)
{
    bounds *added = LIST_ADD(list);
    if (!added)
        return FAIL_MEMORY(error);
    *added = area;
    return OCRPREP_OK;
}
