#include "detect/order.h"

#include <stdlib.h>

#include "core/memory.h"
#include "geometry/level_boxes.h"

static ocrprep_status order_boxes(region_order rule, const ocrprep_page *page, read_box *boxes, size_t count,
                                  ocrprep_error *error)
{
    TRY(level_boxes(page, boxes, count, error));
    if (rule == ORDER_COLUMNS)
        return order_by_columns(boxes, count, any_gutter, error);
    order_by_rows(boxes, count);
    return OCRPREP_OK;
}

ocrprep_status order_regions(region_order rule, ocrprep_page *page, ocrprep_error *error)
{
    if (rule == ORDER_NONE || page->regions.count < 2)
        return OCRPREP_OK;
    read_box *boxes = alloc_array(page->regions.count, sizeof *boxes);
    if (!boxes)
        return FAIL_MEMORY(error);
    size_t kept = list_boxes(page, boxes);
    ocrprep_status status = order_boxes(rule, page, boxes, kept, error);
    if (status == OCRPREP_OK)
        status = order_boxes(rule, page, boxes + kept, page->regions.count - kept, error);
    if (status == OCRPREP_OK)
        status = page_sort_regions(page, boxes, error);
    free(boxes);
    return status;
}
