/* The stage that puts a page's regions in reading order. */
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"
#include "geometry/oriented_box.h"
#include "geometry/reading_order.h"
#include "geometry/region_box.h"
#include "peers/order.h"
#include "peers/prepared_page.h"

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

static ocrprep_status peer_order(const ocrprep_engine *engine, const ocrprep_page *page, ocrprep_region *sorted,
                                 ocrprep_error *error)
{
    pipeline_map to_page; /* a peer's rows are 10 pixels of the page that it looked at */
    bool prepared = engine->pipeline && !engine->settings->search.score_map && page->width > 0;
    if (prepared)
        TRY(pipeline_page_map(engine->pipeline, page->width, page->height, &to_page, error));
    size_t count = page->regions.count;
    placed_corner *corners = alloc_array(count, sizeof *corners);
    if (!corners)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        ocrprep_point corner = page->regions.items[i].points[0];
        corners[i] = (placed_corner){prepared ? point_on_prepared_page(&to_page, corner) : corner, i};
    }
    (engine->settings->search.order == ORDER_PADDLEOCR ? order_like_paddleocr : order_like_rapidocr)(corners, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = page->regions.items[corners[i].index];
    free(corners);
    return OCRPREP_OK;
}

ocrprep_status ocrprep_order_regions(const ocrprep_engine *engine, ocrprep_page *page, ocrprep_error *error)
{
    region_order rule = engine->settings->search.order;
    if (rule == ORDER_NONE || page->regions.count < 2)
        return OCRPREP_OK;
    ocrprep_region *sorted = alloc_array(page->regions.count, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY(error);
    bool is_own = rule == ORDER_COLUMNS || rule == ORDER_ROWS;
    ocrprep_status status = is_own ? own_order(rule, page, sorted, error) : peer_order(engine, page, sorted, error);
    if (status != OCRPREP_OK) {
        free(sorted);
        return status;
    }
    free(page->regions.items);
    page->regions.items = sorted;
    page->regions.capacity = page->regions.count;
    return OCRPREP_OK;
}
