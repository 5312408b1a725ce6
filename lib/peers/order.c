#include "peers/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "peers/prepared_page.h"

#define ROW_GAP 10 /* pixels between two corners' y at which they are no longer in one row */

static int compare_keys(float a, float b)
{
    return (a > b) - (a < b);
}

static int by_y_then_x(const void *first, const void *second)
{
    const placed_corner *a = first, *b = second;
    if (a->corner.y != b->corner.y)
        return compare_keys(a->corner.y, b->corner.y);
    if (a->corner.x != b->corner.x)
        return compare_keys(a->corner.x, b->corner.x);
    return (a->index > b->index) - (a->index < b->index);
}

static int by_x_then_y(const void *first, const void *second)
{
    const placed_corner *a = first, *b = second;
    return a->corner.x != b->corner.x ? compare_keys(a->corner.x, b->corner.x) : by_y_then_x(a, b);
}

void order_like_paddleocr(placed_corner *boxes, size_t count)
{
    if (count > 1)
        qsort(boxes, count, sizeof *boxes, by_y_then_x);
    for (size_t i = 1; i < count; i++) {
        placed_corner moving = boxes[i];
        size_t at = i;
        for (; at > 0; at--) {
            ocrprep_point before = boxes[at - 1].corner;
            if (fabsf(before.y - moving.corner.y) >= ROW_GAP || before.x <= moving.corner.x)
                break;
            boxes[at] = boxes[at - 1];
        }
        boxes[at] = moving;
    }
}

void order_like_rapidocr(placed_corner *boxes, size_t count)
{
    if (count > 1)
        qsort(boxes, count, sizeof *boxes, by_y_then_x);
    for (size_t start = 0, end = 1; end <= count; end++)
        if (end == count || boxes[end].corner.y - boxes[end - 1].corner.y >= ROW_GAP) {
            qsort(boxes + start, end - start, sizeof *boxes, by_x_then_y);
            start = end;
        }
}

ocrprep_status order_like_peer(region_order rule, const ocrprep_pipeline *steps, ocrprep_page *page,
                               ocrprep_error *error)
{
    size_t count = page->regions.count;
    if (count < 2)
        return OCRPREP_OK;
    pipeline_map to_page; /* a peer's rows are ROW_GAP pixels of the prepared page */
    bool is_prepared = steps && page->width > 0;
    if (is_prepared)
        TRY(pipeline_page_map(steps, page->width, page->height, &to_page, error));
    placed_corner *corners = alloc_array(count, sizeof *corners);
    ocrprep_region *sorted = alloc_array(count, sizeof *sorted);
    ocrprep_status status = corners && sorted ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK) {
        for (size_t i = 0; i < count; i++) {
            ocrprep_point corner = page->regions.items[i].points[0];
            corners[i] = (placed_corner){is_prepared ? point_on_prepared_page(&to_page, corner) : corner, i};
        }
        (rule == ORDER_PADDLEOCR ? order_like_paddleocr : order_like_rapidocr)(corners, count);
        for (size_t i = 0; i < count; i++)
            sorted[i] = page->regions.items[corners[i].index];
        memcpy(page->regions.items, sorted, count * sizeof *sorted);
    }
    free(corners);
    free(sorted);
    return status;
}
