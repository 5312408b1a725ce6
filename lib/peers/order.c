#include "peers/order.h"

#include <math.h>
#include <stdlib.h>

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
