#include "detect/order.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"
#include "geometry/oriented_box.h"
#include "geometry/reading_order.h"
#include "geometry/region_box.h"

/* The way that most of the page's text runs. Later rounds leave out the text that runs some other way. */
static ocrprep_point page_direction(const ocrprep_page *page)
{
    static const float least_agreement[] = {-1, 0.7f, 0.99f};
    ocrprep_point direction = {1, 0};
    for (size_t round = 0; round < COUNT_OF(least_agreement); round++) {
        ocrprep_point sum = {0, 0};
        for (size_t i = 0; i < page->regions.count; i++) {
            oriented_box box = region_reading_box(&page->regions.items[i]);
            float weight = dot(box.axis, direction) >= least_agreement[round] ? box.length : 0;
            sum = (ocrprep_point){sum.x + weight * box.axis.x, sum.y + weight * box.axis.y};
        }
        float size = sqrtf(dot(sum, sum));
        if (size > 0)
            direction = (ocrprep_point){sum.x / size, sum.y / size};
    }
    return direction;
}

static ocrprep_status own_order(region_order rule, const ocrprep_page *page, ocrprep_region *sorted,
                                ocrprep_error *error)
{
    size_t count = page->regions.count;
    read_box *boxes = alloc_array(count, sizeof *boxes);
    if (!boxes)
        return FAIL_MEMORY(error);
    oriented_box frame = {.axis = page_direction(page)};
    for (size_t i = 0; i < count; i++) {
        oriented_box box = region_reading_box(&page->regions.items[i]);
        /* On a page that is not quite flat, a long line's own slope would make it as high as two. */
        if (dot(box.axis, frame.axis) > 0.99f)
            box.axis = frame.axis;
        boxes[i] = (read_box){box_extent_of(&frame, &box), i};
    }
    ocrprep_status status = OCRPREP_OK;
    if (rule == ORDER_ROWS)
        order_by_rows(boxes, count);
    else
        status = order_by_columns(boxes, count, error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = page->regions.items[boxes[i].id];
    free(boxes);
    return status;
}

ocrprep_status order_regions(region_order rule, ocrprep_page *page, ocrprep_error *error)
{
    if (rule == ORDER_NONE || page->regions.count < 2)
        return OCRPREP_OK;
    ocrprep_region *sorted = alloc_array(page->regions.count, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY(error);
    ocrprep_status status = own_order(rule, page, sorted, error);
    if (status != OCRPREP_OK) {
        free(sorted);
        return status;
    }
    free(page->regions.items);
    page->regions.items = sorted;
    page->regions.capacity = page->regions.count;
    return OCRPREP_OK;
}
