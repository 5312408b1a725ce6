/* Text that was too small for the detector still shows as strokes on a plain ground. This finds those places. */
#include "ocr/text/looks.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/resize.h"

/* In pixels of the planned look. */
#define CELL 32
#define CONTEXT 40 /* around what is to be looked at */

#define BLIND_BELOW 0.55 /* the scale below which small print may leave no trace in the maps */
#define TINY_TEXT 8
#define HOPELESS_SCORE 0.6f
#define LEAST_CONTRAST 64
#define LEAST_CROSSINGS 4 /* two strokes: a rule or a corner has fewer */

typedef struct area_list {
    bounds *items;
    size_t count, capacity;
} area_list;

/* Adds the area, joined with all that it meets. */
static ocrprep_status add_area(area_list *areas, bounds area, float context, ocrprep_error *error)
{
    area = (bounds){area.left - context, area.top - context, area.right + context, area.bottom + context};
    for (size_t i = areas->count; i-- > 0;) {
        if (bounds_meet(areas->items[i], area)) {
            area = bounds_union(area, areas->items[i]);
            areas->items[i] = areas->items[--areas->count];
            i = areas->count;
        }
    }
    bounds *added = LIST_ADD(areas);
    if (!added)
        return FAIL_MEMORY(error);
    *added = area;
    return OCRPREP_OK;
}

/* How many of every second line cross at least LEAST_CROSSINGS edges. The steps are in bytes. */
static int busy_lines(const uint8_t cell[CELL * CELL], int along, int across, int middle)
{
    int busy = 0;
    for (int line = 0; line < CELL; line += 2) {
        const uint8_t *at = cell + line * across;
        int crossings = 0;
        for (int i = 1; i < CELL; i++)
            crossings += (at[i * along] > middle) != (at[(i - 1) * along] > middle);
        busy += crossings >= LEAST_CROSSINGS;
    }
    return busy;
}

static bool looks_like_print(const uint8_t cell[CELL * CELL])
{
    uint8_t low = 255, high = 0;
    for (int i = 0; i < CELL * CELL; i++) {
        low = MIN(low, cell[i]);
        high = MAX(high, cell[i]);
    }
    int contrast = high - low, dark = 0, light = 0;
    if (contrast < LEAST_CONTRAST)
        return false;
    for (int i = 0; i < CELL * CELL; i++) {
        dark += cell[i] < low + contrast / 6;
        light += cell[i] > high - contrast / 6;
    }
    int middle = (low + high) / 2;
    return MAX(dark, light) > CELL * CELL / 2 &&
           (busy_lines(cell, 1, CELL, middle) >= 2 || busy_lines(cell, CELL, 1, middle) >= 2);
}

/* Green stands for brightness. A cell that would overhang repeats the last pixels. */
static void read_cell(raster strip, int left, uint8_t cell[CELL * CELL])
{
    for (int y = 0; y < CELL; y++) {
        const uint8_t *row = (const uint8_t *)raster_row(strip, MIN(y, strip.height - 1)) + strip.channels / 2;
        for (int x = 0; x < CELL; x++)
            cell[y * CELL + x] = row[MIN(left + x, strip.width - 1) * strip.channels];
    }
}

static bool is_seen_well(const text_box *found)
{
    return !found->rejected && found->height * found->seen_at >= SMALL_TEXT;
}

typedef struct detail_scan {
    ocrprep_view page;
    const text_boxes *found;
    bounds_index index;
    resize_spec spec;
    resize_plan *plan;
    int columns;
    float cell_width, cell_height; /* in page pixels */
    bool *marked;                  /* by cell */
} detail_scan;

static bounds cell_area(const detail_scan *scan, size_t column, size_t row)
{
    return (bounds){column * scan->cell_width, row * scan->cell_height, (column + 1) * scan->cell_width,
                    (row + 1) * scan->cell_height};
}

static bool is_explained(const detail_scan *scan, bounds cell)
{
    oriented_box square = box_with_extent(&(oriented_box){.axis = {1, 0}}, cell);
    size_t id;
    for (bounds_query near = {&scan->index, cell}; bounds_query_next(&near, &id);) {
        const text_box *found = &scan->found->items[id];
        if (is_seen_well(found) && bounds_meet(box_extent(&found->box), box_extent_of(&found->box, &square)))
            return true;
    }
    return false;
}

static ocrprep_status scan_cell_row(void *context, size_t row, ocrprep_error *error)
{
    const detail_scan *scan = context;
    int top = (int)row * CELL, width = scan->spec.width, height = MIN(CELL, scan->spec.height - top);
    uint8_t *pixels = alloc_array((size_t)width * scan->spec.channels, height);
    if (!pixels)
        return FAIL_MEMORY(error);
    raster strip = raster_packed(pixels, width, height, scan->spec.channels, OCRPREP_UINT8);
    ocrprep_status status = resize_rows(scan->plan, raster_of_view(scan->page), 0, strip, top, error);
    for (int column = 0; column < scan->columns && status == OCRPREP_OK; column++) {
        if (is_explained(scan, cell_area(scan, column, row)))
            continue;
        uint8_t cell[CELL * CELL];
        read_cell(strip, column * CELL, cell);
        scan->marked[row * scan->columns + column] = looks_like_print(cell);
    }
    free(pixels);
    return status;
}

static ocrprep_status add_unexplained(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                                      area_list *areas, ocrprep_error *error)
{
    int width = MAX(resize_side(page.width, scale), 1), height = MAX(resize_side(page.height, scale), 1);
    detail_scan scan = {
        .page = page,
        .found = found,
        .spec = {page.width, page.height, width, height, page.channels, OCRPREP_UINT8, FILTER_LINEAR},
        .columns = (width + CELL - 1) / CELL,
        .cell_width = (float)CELL * page.width / width,
        .cell_height = (float)CELL * page.height / height,
    };
    size_t rows = (height + CELL - 1) / CELL;
    scan.marked = alloc_zeroed(rows, scan.columns);
    ocrprep_status status = scan.marked ? text_boxes_index(found, &scan.index, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = resize_plan_new(&scan.spec, &scan.plan, error);
    if (status == OCRPREP_OK)
        status = parallel_for(pool, rows, scan_cell_row, &scan, error);
    for (size_t i = 0; i < rows * scan.columns && status == OCRPREP_OK; i++)
        if (scan.marked[i])
            status = add_area(areas, cell_area(&scan, i % scan.columns, i / scan.columns), CONTEXT / scale, error);
    resize_plan_free(scan.plan);
    bounds_index_free(&scan.index);
    free(scan.marked);
    return status;
}

/* Tiny boxes and weak ones may be all that the detector saw of something. */
static ocrprep_status add_doubtful(const text_boxes *found, double scale, area_list *areas, ocrprep_error *error)
{
    for (const text_box *each = found->items; each < found->items + found->count; each++) {
        float seen = each->height * each->seen_at;
        bool is_small = seen < (each->rejected ? GOOD_TEXT : TINY_TEXT);
        bool is_weak =
            each->score > HOPELESS_SCORE && each->score < SURE_SCORE && each->height * scale < 1.5f * LARGE_TEXT;
        if ((is_small || is_weak) && each->seen_at < scale)
            TRY(add_area(areas, box_bounds(&each->box), CONTEXT / scale, error));
    }
    return OCRPREP_OK;
}

static window window_of(bounds area, ocrprep_view page)
{
    int left = (int)CLAMP(area.left, 0, page.width - 1.0), top = (int)CLAMP(area.top, 0, page.height - 1.0);
    int right = (int)CLAMP(ceil(area.right), left + 1, page.width);
    int bottom = (int)CLAMP(ceil(area.bottom), top + 1, page.height);
    return (window){left, top, right - left, bottom - top};
}

ocrprep_status plan_detail_looks(ocrprep_view page, const text_boxes *found, double scale, thread_pool *pool,
                                 look_plan *plan, ocrprep_error *error)
{
    area_list areas = {0};
    ocrprep_status status = add_doubtful(found, scale, &areas, error);
    if (status == OCRPREP_OK && plan->finest_scale < BLIND_BELOW)
        status = add_unexplained(page, found, scale, pool, &areas, error);
    for (size_t i = 0; i < areas.count && status == OCRPREP_OK; i++) {
        planned_look *look = LIST_ADD(plan);
        if (look)
            *look = (planned_look){LOOK_DETAIL, window_of(areas.items[i], page), scale};
        else
            status = FAIL_MEMORY(error);
    }
    free(areas.items);
    return status;
}
