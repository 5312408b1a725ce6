/* Most letters end at the baseline, so it is where the rows of a line lose the most ink, going down. A line may be
 * skewed inside its box, so the box is cut into upright strips whose rows are added up at several slopes. */
#include "labels/shapes/baselines.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "labels/texts/ink_map.h"

enum { STRIPS = 16, MOST_ROWS = 64, SLOPE_STEPS = 12 };
/* From the middle of the box to its end, the baseline may rise or fall by this share of the box's height. */
#define MOST_RISE 0.3F
/* A box must be this many times as long as it is high to show a slope. */
#define SHORTEST_SLOPED 4
/* The steepest slope must part the ink this much better than a level one, so that a few tall letters do not tilt it. */
#define SLOPE_COST 0.3F
/* Rows are compared over this share of the ink's height: about a descender's depth. */
#define WINDOW 0.15F
/* Ink below a row counts against it this much more than ink above counts for it, so that the bar of an R loses. */
#define INK_BELOW_COST 1.5F

typedef struct strip_rows {
    int ink[STRIPS][MOST_ROWS];
    int rows;
} strip_rows;

typedef struct edge {
    float strength;
    int row; /* the first below the writing, in the middle of the box */
} edge;

bool baseline_is_missing(const ocrprep_region *region)
{
    return !region->baseline.count && !region->skipped &&
           !(region->flags & (REGION_CURVED | REGION_VERTICAL | REGION_TURNED | REGION_UPSIDE_DOWN));
}

/* `rise` is how many rows lower the baseline is at the box's end than in its middle. */
static edge find_edge(const strip_rows *strips, float rise)
{
    int above[MOST_ROWS + 1] = {0}; /* the ink in all rows above each */
    for (int row = 0; row < strips->rows; row++) {
        above[row + 1] = above[row];
        for (int strip = 0; strip < STRIPS; strip++) {
            long from = row + lroundf(rise * (2 * strip + 1 - STRIPS) / STRIPS);
            above[row + 1] += from >= 0 && from < strips->rows ? strips->ink[strip][from] : 0;
        }
    }
    /* Devanagari loses more below the bar that it hangs from, so the upper half of the ink is not searched. */
    int total = above[strips->rows], top = 0, middle = 0, bottom = strips->rows;
    for (int row = strips->rows; row > 0; row--) {
        top = above[row] > total / 50 ? row - 1 : top;
        middle = 2 * above[row] >= total ? row : middle;
        bottom = above[row] >= total - total / 50 ? row : bottom;
    }
    int window = MAX(1, (int)lroundf(WINDOW * (bottom - top)));
    edge best = {0};
    for (int row = MAX(middle, (top + bottom) / 2); row <= strips->rows; row++) {
        int over = above[row] - above[MAX(row - window, 0)],
            under = above[MIN(row + window, strips->rows)] - above[row];
        float lost = (over - INK_BELOW_COST * under) / window;
        best = lost > best.strength ? (edge){lost, row} : best;
    }
    return best;
}

static ocrprep_status measure(const ink_map *map, polygon *baseline, ocrprep_error *error)
{
    strip_rows strips = {.rows = MIN(map->height, MOST_ROWS)};
    for (int y = 0; y < strips.rows; y++)
        for (int x = 0; x < map->width; x++)
            strips.ink[(int64_t)x * STRIPS / map->width][y] += map->cells[(size_t)y * map->width + x];
    int steps = map->width >= SHORTEST_SLOPED * map->height ? SLOPE_STEPS : 0;
    edge best = {0};
    float best_rise = 0;
    for (int step = -steps; step <= steps; step++) {
        float rise = MOST_RISE * strips.rows * step / SLOPE_STEPS;
        edge found = find_edge(&strips, rise);
        found.strength /= 1 + SLOPE_COST * abs(step) / SLOPE_STEPS;
        best_rise = found.strength > best.strength ? rise : best_rise;
        best = found.strength > best.strength ? found : best;
    }
    if (best.strength == 0 || map->height > MOST_ROWS)
        return OCRPREP_OK;
    const oriented_box *box = &map->frame;
    for (int side = -1; side <= 1; side += 2) {
        float down = map->top + (best.row + side * best_rise) * map->step;
        TRY(polygon_add(
            baseline, box_to_page(box, side * box->length / 2, CLAMP(down, -box->height / 2, box->height / 2)), error));
    }
    return OCRPREP_OK;
}

ocrprep_status baselines_measure(ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (!baseline_is_missing(region))
            continue;
        oriented_box box = box_of_corners(region->points);
        ink_map map;
        ocrprep_status status = ink_map_make(image, &box, 0, &map, error);
        if (status == OCRPREP_OK)
            status = measure(&map, &region->baseline, error);
        free(map.cells);
        TRY(status);
        region_round(region);
    }
    return OCRPREP_OK;
}
