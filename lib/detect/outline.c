#include "detect/outline.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/marks.h"
#include "detect/ink/patch.h"
#include "geometry/region_box.h"

#define MOST_ROWS 48 /* samples across a box */
#define MOST_COLUMNS 8192
#define DEEPEST 0.38f /* of a box's height: a seam stays out of the body of its line */
#define BEYOND 2.0f   /* page pixels outside the box, where the outline runs if it has nothing to leave out */

/* What a seam pays for a sample, besides 1. Passing around a tail must cost less than cutting through it, and a dot or
 * an accent that floats free must stay inside. */
#define INK_COST 400
#define HALO_COST 40 /* beside ink, where its soft edge lies */
#define DEPTH_COST 1 /* for each row from the box's edge */

/* One long side of a box. Its rows count inwards from the edge. */
typedef struct seam_grid {
    const ocrprep_image *patch;
    ink_tones tones;
    bool is_bottom;
    int rows;
    int *totals;      /* by column and row: the least cost of a path from the left end that leaves the column there */
    uint8_t *entries; /* likewise: the row at which that path entered the column */
} seam_grid;

static bool is_inked(const seam_grid *grid, int x, int row)
{
    const ocrprep_image *patch = grid->patch;
    if (x < 0 || x >= patch->width || row < 0)
        return false;
    return is_ink(grid->tones, image_row(patch, grid->is_bottom ? patch->height - 1 - row : row)[x]);
}

static int cost_at(const seam_grid *grid, int x, int row)
{
    if (is_inked(grid, x, row))
        return INK_COST + DEPTH_COST * row;
    bool is_beside_ink = is_inked(grid, x - 1, row) || is_inked(grid, x + 1, row) || is_inked(grid, x, row - 1);
    return 1 + is_beside_ink * HALO_COST + DEPTH_COST * row;
}

/* A path steps into the column on one row, and may then move up or down within it. */
static void extend_paths(const seam_grid *grid, int x)
{
    int costs[MOST_ROWS] = {0}, *totals = grid->totals + x * grid->rows;
    uint8_t *entries = grid->entries + x * grid->rows;
    for (int row = 0; row < grid->rows; row++) {
        costs[row] = cost_at(grid, x, row);
        totals[row] = costs[row] + (x > 0 ? totals[row - grid->rows] : 0);
        entries[row] = (uint8_t)row;
    }
    for (int way = 1; way >= -1; way -= 2) {
        for (int row = way > 0 ? 1 : grid->rows - 2; row >= 0 && row < grid->rows; row += way) {
            if (totals[row - way] + costs[row] < totals[row]) {
                totals[row] = totals[row - way] + costs[row];
                entries[row] = entries[row - way];
            }
        }
    }
}

/* For each column, how many rows lie outside the cheapest path. */
static void carve(const seam_grid *grid, uint8_t *depths)
{
    int last = grid->patch->width - 1, row = 0;
    for (int x = 0; x <= last; x++)
        extend_paths(grid, x);
    for (int other = 1; other < grid->rows; other++)
        if (grid->totals[last * grid->rows + other] < grid->totals[last * grid->rows + row])
            row = other;
    for (int x = last; x >= 0; x--) {
        int entry = grid->entries[x * grid->rows + row];
        depths[x] = (uint8_t)MAX(row, entry);
        row = entry;
    }
}

/* Adds a seam as a staircase: the top one from left to right, and the bottom one back. */
static ocrprep_status add_seam(const oriented_box *box, const seam_grid *grid, const uint8_t *depths, polygon *outline,
                               ocrprep_error *error)
{
    int width = grid->patch->width;
    float way = grid->is_bottom ? -1 : 1, along = box->length / width, across = box->height / grid->patch->height;
    for (int first = 0, end = 0; first < width; first = end) {
        int depth = depths[grid->is_bottom ? width - 1 - first : first];
        while (end < width && depths[grid->is_bottom ? width - 1 - end : end] == depth)
            end++;
        float v = way * ((depth > 0 ? depth * across : -BEYOND) - box->height / 2);
        float from = first > 0 ? first * along : -BEYOND, to = end < width ? end * along : box->length + BEYOND;
        TRY(polygon_add(outline, box_to_page(box, way * (from - box->length / 2), v), error));
        TRY(polygon_add(outline, box_to_page(box, way * (to - box->length / 2), v), error));
    }
    return OCRPREP_OK;
}

static ocrprep_status trace_outline(const oriented_box *box, const ocrprep_image *patch, polygon *outline,
                                    ocrprep_error *error)
{
    seam_grid grid = {patch, patch_tones(patch), .rows = (int)(DEEPEST * patch->height)};
    if (grid.rows < 2 || abs(grid.tones.ink - grid.tones.ground) < FAINTEST_INK)
        return OCRPREP_OK;
    grid.totals = alloc_array((size_t)patch->width * grid.rows, sizeof *grid.totals);
    grid.entries = alloc_array(patch->width, grid.rows);
    ocrprep_status status = grid.totals && grid.entries ? OCRPREP_OK : FAIL_MEMORY(error);
    for (int side = 0; side < 2 && status == OCRPREP_OK; side++) {
        uint8_t depths[MOST_COLUMNS];
        grid.is_bottom = side;
        carve(&grid, depths);
        status = add_seam(box, &grid, depths, outline, error);
    }
    free(grid.totals);
    free(grid.entries);
    return status;
}

typedef struct outline_job {
    ocrprep_view image;
    ocrprep_page *page;
} outline_job;

static ocrprep_status outline_region(void *context, size_t index, ocrprep_error *error)
{
    const outline_job *job = context;
    ocrprep_region *region = &job->page->regions.items[index];
    if (region->skipped || region->flags & REGION_CURVED)
        return OCRPREP_OK;
    oriented_box box = region_reading_box(region);
    float step = fmaxf(box.height / MOST_ROWS, 1);
    int columns = (int)CLAMP(rintf(box.length / step), 1, MOST_COLUMNS),
        rows = (int)CLAMP(rintf(box.height / step), 1, MOST_ROWS);
    ocrprep_image *patch;
    TRY(patch_cut(job->image, &box, columns, rows, &patch, error));
    ocrprep_status status = trace_outline(&box, patch, &region->mask, error);
    ocrprep_image_free(patch);
    region_round(region);
    return status;
}

ocrprep_status outline_regions(ocrprep_view image, thread_pool *pool, ocrprep_page *page, ocrprep_error *error)
{
    return parallel_for(pool, page->regions.count, outline_region, &(outline_job){image, page}, error);
}
