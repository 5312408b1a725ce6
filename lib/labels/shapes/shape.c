#include "labels/shapes/shape.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/hull.h"
#include "geometry/oriented_box.h"
#include "geometry/quad.h"

#define LARGEST_COORDINATE 1e6F
#define THINNEST 0.5F /* pixels */
/* A box this many times as long as it is thick holds a line that runs along it... */
#define LINE_ASPECT 2.0F
/* ...unless it is within 15 degrees of vertical, as a narrow upright character's is. This is that angle's sine. */
#define NEARLY_VERTICAL 0.26F
/* Polygons of more points come from programs, which start them anywhere. */
#define MOST_DRAWN_POINTS 64

static bool in_range(const ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(points[i].x) <= LARGEST_COORDINATE && fabsf(points[i].y) <= LARGEST_COORDINATE))
            return false;
    return true;
}

static void box_along(const polygon *shape, ocrprep_point axis, ocrprep_point corners[4])
{
    oriented_box frame = {.centre = shape->count ? shape->items[0] : (ocrprep_point){0, 0}, .axis = axis};
    oriented_box box = box_around(&frame, shape->items, shape->count);
    box_corners(&box, corners);
}

static void start_along(ocrprep_point quad[4], ocrprep_point direction)
{
    int best = 0;
    float agreement[4];
    for (int i = 0; i < 4; i++) {
        agreement[i] = dot(direction_between(quad[i], quad[(i + 1) % 4]), direction);
        best = agreement[i] > agreement[best] ? i : best;
    }
    quad_start_at(quad, best);
}

static bool runs_along_short_side(const ocrprep_point quad[4])
{
    return point_distance(quad[1], quad[2]) >= LINE_ASPECT * point_distance(quad[0], quad[1]);
}

static void start_upright(ocrprep_point quad[4])
{
    quad_order_upright(quad);
    float lean = direction_between(quad[1], quad[2]).x;
    if (runs_along_short_side(quad) && fabsf(lean) > NEARLY_VERTICAL)
        quad_start_at(quad, lean > 0 ? 1 : 3);
}

/* Whether the polygon is n points along the top and n back along the bottom, as curved text is labelled. If it is, no
 * other way of pairing its points puts them closer together. */
static bool starts_along_top(const polygon *shape)
{
    size_t count = shape->count;
    if (count % 2 || count > MOST_DRAWN_POINTS)
        return false;
    double first = 0;
    for (size_t start = 0; start < count / 2; start++) {
        double gaps = 0;
        for (size_t i = 0; i < count / 2; i++)
            gaps += point_distance(shape->items[(start + i) % count], shape->items[(start + count - 1 - i) % count]);
        if (start == 0)
            first = gaps;
        else if (gaps < first)
            return false;
    }
    return true;
}

/* False if the region does not say. */
static bool find_direction(const ocrprep_region *region, top_left_rule rule, ocrprep_point *direction)
{
    const polygon *line = &region->baseline, *shape = &region->outline;
    if (line->count >= 2 && !point_equal(line->items[0], line->items[line->count - 1])) {
        *direction = direction_between(line->items[0], line->items[line->count - 1]);
        if (rule == TOP_LEFT_UPRIGHT && direction->x < 0)
            *direction = (ocrprep_point){-direction->x, -direction->y};
        return true;
    }
    if (rule == TOP_LEFT_HINTED && !isnan(region->angle)) {
        *direction = (ocrprep_point){cos(region->angle * M_PI / 180), sin(region->angle * M_PI / 180)};
        return true;
    }
    if (rule > TOP_LEFT_SIDEWAYS || shape->count <= 4 || !starts_along_top(shape))
        return false;
    const ocrprep_point *p = shape->items;
    *direction = direction_between(point_between(p[0], p[shape->count - 1], 0.5F),
                                   point_between(p[shape->count / 2 - 1], p[shape->count / 2], 0.5F));
    return true;
}

static bool crosses_itself(const ocrprep_point quad[4])
{
    int clockwise = 0, counter = 0;
    for (int i = 0; i < 4; i++) {
        double turn = point_turn(quad[i], quad[(i + 1) % 4], quad[(i + 2) % 4]);
        clockwise += turn > 0;
        counter += turn < 0;
    }
    return clockwise >= 2 && counter >= 2;
}

/* Drops repeated points, and untangles four corners. Those whose sides cross follow no known order, so their first is
 * no longer taken for the top left. */
static ocrprep_status find_fault(ocrprep_region *region, top_left_rule *rule, rectangle *box, const char **fault,
                                 ocrprep_error *error)
{
    polygon *shape = &region->outline;
    size_t given = shape->count;
    if (!in_range(shape->items, given) || !in_range(region->baseline.items, region->baseline.count)) {
        *fault = "coordinate out of range";
        return OCRPREP_OK;
    }
    shape->count = given ? polygon_drop_repeats(shape->items, given) : 0;
    TRY(min_area_rectangle(shape->items, shape->count, box, error));
    if (shape->count == 4 && (*rule == TOP_LEFT_UPRIGHT || crosses_itself(shape->items))) {
        quad_order_upright(shape->items);
        *rule = MAX(*rule, TOP_LEFT_HINTED);
    }
    if (given < 4)
        *fault = "too few corners";
    else if (box->thickness < THINNEST)
        *fault = "no area";
    else if (shape->count < 4)
        *fault = "repeated corner";
    return OCRPREP_OK;
}

ocrprep_status shape_find_corners(ocrprep_region *region, top_left_rule rule, const char **fault, ocrprep_error *error)
{
    polygon *shape = &region->outline;
    rectangle box;
    *fault = NULL;
    TRY(find_fault(region, &rule, &box, fault, error));
    if (*fault) {
        box_along(shape, (ocrprep_point){1, 0}, region->points);
        return OCRPREP_OK;
    }
    if (polygon_signed_area(shape->items, shape->count) < 0)
        polygon_reverse(shape->items + 1, shape->count - 1);

    ocrprep_point direction;
    bool is_quad = shape->count == 4 && quad_is_convex(shape->items);
    bool directed = find_direction(region, rule, &direction);
    memcpy(region->points, is_quad ? shape->items : box.corners, sizeof region->points);
    bool trusts_first = rule == TOP_LEFT_FIRST || (rule == TOP_LEFT_SIDEWAYS && !runs_along_short_side(region->points));
    if (is_quad)
        shape->count = 0;
    if (is_quad && trusts_first)
        return OCRPREP_OK;
    if (directed && !is_quad)
        box_along(shape, direction, region->points);
    else if (directed)
        start_along(region->points, direction);
    else
        start_upright(region->points);
    return OCRPREP_OK;
}

void shape_align_words(ocrprep_region *region)
{
    for (size_t i = 0; i < region->words.count; i++) {
        quad_order_upright(region->words.items[i].points);
        start_along(region->words.items[i].points, direction_between(region->points[0], region->points[1]));
    }
}

ocrprep_status shape_check_corners(ocrprep_region *region, top_left_rule rule, const char **fault, ocrprep_error *error)
{
    ocrprep_region quad = {.baseline = region->baseline, .angle = NAN};
    ocrprep_status status = polygon_set(&quad.outline, region->points, 4, error);
    if (status == OCRPREP_OK)
        status = shape_find_corners(&quad, rule, fault, error);
    polygon_free(&quad.outline);
    TRY(status);
    if (!in_range(region->outline.items, region->outline.count) || !in_range(region->mask.items, region->mask.count))
        *fault = "coordinate out of range";
    if (!*fault)
        memcpy(region->points, quad.points, sizeof quad.points);
    return OCRPREP_OK;
}
