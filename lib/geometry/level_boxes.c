/* The slope of the lines is a smooth function of the place on the page. It is fitted first to the tilts of the long
 * boxes, and then also to the steps between neighbours in a row, which reach further and so tell more. */
#include "geometry/level_boxes.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "geometry/region_box.h"
#include "geometry/row_votes.h"

#define SAME_WAY 0.9f      /* the cosine of the angle within which a box runs as the page does */
#define LEAST_ASPECT 3     /* of a box whose tilt counts */
#define END_ERROR 0.2f     /* in heights: how far off its line the end of a box, or the middle of a neighbour, may be */
#define LEAST_ERROR 0.003f /* of a slope */
#define MOST_SLOPE 0.5f

enum { TERMS = 4, ROUNDS = 4, FIRST_ROUND_WITH_ROWS = 2, STEPS = 4 };

/* How large each term's factor is likely to be: for 1, y, x and xy. Perspective gives the second; curl, the last two.
 */
static const double likely_size[TERMS] = {0.05, 0.1, 0.02, 0.02};

/* Places are in the frame of the page's direction. */
typedef struct slope_field {
    ocrprep_point centre;
    float radius;
    double factors[TERMS];
} slope_field;

static void terms_at(const slope_field *field, ocrprep_point at, double terms[TERMS])
{
    terms[0] = 1;
    terms[1] = (at.y - field->centre.y) / field->radius;
    terms[2] = (at.x - field->centre.x) / field->radius;
    terms[3] = terms[1] * terms[2];
}

static float slope_at(const slope_field *field, ocrprep_point at)
{
    double terms[TERMS], slope = 0;
    terms_at(field, at, terms);
    for (int i = 0; i < TERMS; i++)
        slope += terms[i] * field->factors[i];
    return (float)CLAMP(slope, -MOST_SLOPE, MOST_SLOPE);
}

/* Where the line through this point crosses the middle of the page. */
static float level_of(const slope_field *field, ocrprep_point at)
{
    float step = (field->centre.x - at.x) / STEPS;
    for (int i = 0; i < STEPS; i++) {
        ocrprep_point halfway = {at.x + step / 2, at.y + slope_at(field, at) * step / 2};
        at = (ocrprep_point){at.x + step, at.y + slope_at(field, halfway) * step};
    }
    return at.y;
}

/* Least squares: each row ends in its right-hand side. */
typedef struct equations {
    double rows[TERMS][TERMS + 1];
} equations;

/* A line runs `across` and `down` about this place. After the first round, it counts for less the less it fits. */
static void add_slope(equations *sums, const slope_field *field, bool is_fitted, ocrprep_point at, float across,
                      float down, float height)
{
    double terms[TERMS + 1], error = END_ERROR * height / across + LEAST_ERROR;
    terms_at(field, at, terms);
    terms[TERMS] = down / across;
    double misfit = is_fitted ? terms[TERMS] - slope_at(field, at) : 0;
    for (int i = 0; i < TERMS; i++)
        for (int k = 0; k <= TERMS; k++)
            sums->rows[i][k] += terms[i] * terms[k] / (error * error + misfit * misfit);
}

/* With the prior added the matrix is positive definite, so no pivot is 0. */
static void solve(equations sums, double factors[TERMS])
{
    for (int i = 0; i < TERMS; i++)
        sums.rows[i][i] += 1 / (likely_size[i] * likely_size[i]);
    for (int pivot = 0; pivot < TERMS; pivot++) {
        for (int i = 0; i < TERMS; i++) {
            double share = i == pivot ? 0 : sums.rows[i][pivot] / sums.rows[pivot][pivot];
            for (int k = 0; k <= TERMS; k++)
                sums.rows[i][k] -= share * sums.rows[pivot][k];
        }
    }
    for (int i = 0; i < TERMS; i++)
        factors[i] = sums.rows[i][TERMS] / sums.rows[i][i];
}

static void fit_slopes(slope_field *field, int round, const oriented_box *own, read_box *boxes, size_t count)
{
    equations sums = {0};
    bool uses_rows = round >= FIRST_ROUND_WITH_ROWS;
    if (uses_rows)
        order_by_rows(boxes, count);
    for (size_t i = 0; i < count; i++) {
        const oriented_box *box = &own[boxes[i].id];
        if (box->axis.x < SAME_WAY || !(box->height > 0))
            continue;
        if (box->length > LEAST_ASPECT * box->height)
            add_slope(&sums, field, round > 0, box->centre, box->length * box->axis.x, box->length * box->axis.y,
                      box->height);
        if (!uses_rows || boxes[i].starts_row)
            continue;
        ocrprep_point from = own[boxes[i - 1].id].centre, to = box->centre;
        if (to.x - from.x > LEAST_ASPECT * box->height)
            add_slope(&sums, field, true, point_between(from, to, 0.5f), to.x - from.x, to.y - from.y, box->height);
    }
    solve(sums, field->factors);
}

static void place_boxes(const slope_field *field, const oriented_box *own, read_box *boxes, size_t count)
{
    for (read_box *placed = boxes; placed < boxes + count; placed++) {
        oriented_box box = own[placed->id];
        box.centre.y = level_of(field, box.centre);
        if (box.axis.x >= SAME_WAY) { /* or a long line's own slope would make it as high as two */
            box.length *= box.axis.x;
            box.axis = (ocrprep_point){1, 0};
        }
        placed->area = box_bounds(&box);
    }
}

size_t list_boxes(const ocrprep_page *page, read_box *boxes)
{
    size_t kept = 0;
    for (size_t i = 0; i < page->regions.count; i++)
        kept += !page->regions.items[i].skipped;
    size_t next[2] = {0, kept};
    for (size_t i = 0; i < page->regions.count; i++)
        boxes[next[page->regions.items[i].skipped != NULL]++] = (read_box){.id = i};
    return kept;
}

/* Later rounds leave out the text that runs some other way. */
ocrprep_point main_axis(const ocrprep_page *page, const read_box *boxes, size_t count)
{
    static const float least_agreement[] = {-1, 0.7f, 0.99f};
    ocrprep_point direction = {1, 0};
    for (size_t round = 0; round < COUNT_OF(least_agreement); round++) {
        ocrprep_point sum = {0, 0};
        for (size_t i = 0; i < count; i++) {
            oriented_box box = region_reading_box(&page->regions.items[boxes[i].id]);
            float weight = dot(box.axis, direction) >= least_agreement[round] ? box.length : 0;
            sum = (ocrprep_point){sum.x + weight * box.axis.x, sum.y + weight * box.axis.y};
        }
        float size = sqrtf(dot(sum, sum));
        if (size > 0)
            direction = (ocrprep_point){sum.x / size, sum.y / size};
    }
    return direction;
}

/* The box around a bent line is as high as several lines, so the line stands in as a straight one through its middle.
 */
static oriented_box line_box(const ocrprep_region *region)
{
    oriented_box box = region_reading_box(region);
    const polygon *band = &region->outline;
    if (!(region->flags & REGION_CURVED) || band->count < 4)
        return box;
    size_t rung = band->count / 4;
    ocrprep_point top = band->items[rung], bottom = band->items[band->count - 1 - rung];
    box.centre = box_to_page(&box, 0, box_from_page(&box, point_between(top, bottom, 0.5f)).y);
    box.height = (float)point_distance(top, bottom);
    return box;
}

ocrprep_status level_boxes(const ocrprep_page *page, read_box *boxes, size_t count, ocrprep_error *error)
{
    oriented_box *own = alloc_array(page->regions.count, sizeof *own), frame = {.axis = main_axis(page, boxes, count)};
    if (!own)
        return FAIL_MEMORY(error);
    bounds all = {0};
    for (size_t i = 0; i < count; i++) {
        oriented_box *box = &own[boxes[i].id];
        *box = line_box(&page->regions.items[boxes[i].id]);
        box->centre = box_from_page(&frame, box->centre);
        box->axis = box_from_page(&frame, box->axis);
        if (page->right_to_left) {
            box->centre.x = -box->centre.x;
            box->axis.y = -box->axis.y;
        }
        all = i == 0 ? box_bounds(box) : bounds_union(all, box_bounds(box));
    }
    slope_field field = {{(all.left + all.right) / 2, (all.top + all.bottom) / 2},
                         MAX(all.right - all.left, all.bottom - all.top) / 2 + 1};
    for (int round = 0; round < ROUNDS; round++) {
        if (round == FIRST_ROUND_WITH_ROWS) {
            row_fan fan = vote_for_rows(boxes, count, field.centre.y, field.radius);
            field.factors[0] += fan.tilt;
            field.factors[1] += fan.spread;
            place_boxes(&field, own, boxes, count);
        }
        fit_slopes(&field, round, own, boxes, count);
        place_boxes(&field, own, boxes, count);
    }
    free(own);
    return OCRPREP_OK;
}

ocrprep_status page_sort_regions(ocrprep_page *page, const read_box *boxes, ocrprep_error *error)
{
    ocrprep_region *sorted = alloc_array(page->regions.count, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < page->regions.count; i++)
        sorted[i] = page->regions.items[boxes[i].id];
    free(page->regions.items);
    page->regions.items = sorted;
    page->regions.capacity = page->regions.count;
    return OCRPREP_OK;
}
