/* Polygons, by properties that hold for seeded random ones. */
#include "support/test.h"

#include "core/memory.h"
#include "geometry/hull.h"
#include "geometry/measure.h"
#include "geometry/offset.h"
#include "geometry/outer_boundary.h"
#include "geometry/quad.h"
#include "geometry/simplify.h"
#include "peers/order.h"

#include <math.h>
#include <string.h>

#define MOST 24

#define assert_points(got, ...) \
    assert_memory_equal(got, ((ocrprep_point[]){__VA_ARGS__}), sizeof((ocrprep_point[]){__VA_ARGS__}))

/* Clockwise round (x, y), often concave, in whole coordinates. Returns the count. */
static size_t random_star(uint64_t *seed, float x, float y, ocrprep_point points[MOST])
{
    int count = random_int(seed, 4, MOST);
    for (int i = 0; i < count; i++) {
        double angle = 2 * M_PI * (i + random_real(seed, 0, 0.5)) / count, radius = random_real(seed, 15, 60);
        points[i] = (ocrprep_point){round(x + radius * cos(angle)), round(y + radius * sin(angle))};
    }
    return count;
}

static double distance_to_outline(const ocrprep_point *points, size_t count, ocrprep_point point)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        ocrprep_point a = points[i], b = points[(i + 1) % count];
        double dx = b.x - a.x, dy = b.y - a.y;
        double share = CLAMP(((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
        least = fmin(least, hypot(a.x + share * dx - point.x, a.y + share * dy - point.y));
    }
    return least;
}

static void overlap_is_the_area_of_the_points_in_both(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        ocrprep_point a[MOST], b[MOST];
        size_t a_count = random_star(&seed, 0, 0, a), b_count = random_star(&seed, random_int(&seed, 0, 90), 10, b);
        int inside = 0;
        for (int y = -60; y < 60; y++)
            for (int x = -60; x < 60; x++) {
                ocrprep_point point = {x + 0.37F, y + 0.61F};
                inside += polygon_contains(a, a_count, point) && polygon_contains(b, b_count, point);
            }
        double overlap = polygon_overlap(a, a_count, b, b_count);
        assert_float_equal(overlap, inside, 15);
        polygon_reverse(b, b_count);
        assert_float_equal(polygon_overlap(b, b_count, a, a_count), overlap, 1e-3);
        assert_float_equal(polygon_overlap(a, a_count, a, a_count), polygon_area(a, a_count), 1e-3);
    }
}

static double area_along(const ocrprep_point *points, size_t count, double angle)
{
    ocrprep_point turned[MOST];
    for (size_t i = 0; i < count; i++)
        turned[i] = (ocrprep_point){points[i].x * cos(angle) + points[i].y * sin(angle),
                                    points[i].y * cos(angle) - points[i].x * sin(angle)};
    bounds box = polygon_bounds(turned, count);
    return (double)(box.right - box.left) * (box.bottom - box.top);
}

static void the_rectangle_holds_all_points_and_none_is_smaller(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        ocrprep_point points[MOST];
        int count = random_int(&seed, 1, MOST), reach = random_int(&seed, 1, 30);
        for (int i = 0; i < count; i++)
            points[i] = (ocrprep_point){random_int(&seed, 0, reach), random_int(&seed, -reach, reach)};
        rectangle box;
        assert_ok(min_area_rectangle(points, count, &box, &test_error));
        assert_float_equal(polygon_signed_area(box.corners, 4), box.length * box.thickness, 0.01);
        for (int i = 0; i < count; i++)
            for (int side = 0; side < 4; side++)
                assert_true(point_turn(box.corners[side], box.corners[(side + 1) % 4], points[i]) > -0.01);
        for (int degrees = 0; degrees < 90; degrees++)
            assert_true(area_along(points, count, degrees * M_PI / 180) > box.length * box.thickness - 0.01);
    }
}

static void a_hull_has_only_corners(void **state)
{
    (void)state;
    polygon hull = {0};
    const ocrprep_point square[] = {{2, 2}, {0, 0}, {1, 1}, {2, 0}, {1, 0}, {0, 2}, {2, 2}, {0, 1}};
    assert_ok(convex_hull(square, COUNT_OF(square), &hull, &test_error));
    assert_int_equal(hull.count, 4);
    assert_points(hull.items, {0, 0}, {2, 0}, {2, 2}, {0, 2});
    assert_ok(convex_hull(square, 3, &hull, &test_error));
    assert_int_equal(hull.count, 2);
    polygon_free(&hull);
}

static void an_offset_lies_at_its_distance_all_round(void **state)
{
    (void)state;
    uint64_t seed = 3;
    polygon grown = {0};
    for (int round = 0; round < 300; round++) {
        ocrprep_point points[MOST];
        size_t count = random_star(&seed, 0, 0, points);
        if (round % 2)
            polygon_reverse(points, count);
        double distance = random_real(&seed, 2, 30);
        assert_ok(polygon_offset(points, count, distance, &grown, &test_error));
        for (size_t i = 0; i < count; i++)
            assert_true(polygon_contains(grown.items, grown.count, points[i]));
        for (size_t i = 0; i < grown.count; i++) /* rounding moves a point by up to 0.71, and a crossing twice */
            assert_float_equal(distance_to_outline(points, count, grown.items[i]), distance, 1.5);
        /* Only an outline without loops overlaps itself by exactly its area. */
        assert_float_equal(polygon_overlap(grown.items, grown.count, grown.items, grown.count),
                           polygon_signed_area(grown.items, grown.count), 0.01);
    }
    polygon_free(&grown);
}

static void an_offset_has_clippers_bounds_and_a_limit(void **state)
{
    (void)state;
    const ocrprep_point box[] = {{10, 10}, {109, 10}, {109, 29}, {10, 29}};
    polygon grown = {0};
    assert_ok(polygon_offset(box, 4, 11.9555, &grown, &test_error));
    bounds got = polygon_bounds(grown.items, grown.count);
    assert_memory_equal(&got, (&(bounds){-2, -2, 121, 41}), sizeof got);
    assert_ok(polygon_offset(box, 2, 5, &grown, &test_error));
    assert_int_equal(grown.count, 0);
    assert_fails(polygon_offset(box, 4, 1e30, &grown, &test_error), OCRPREP_TOO_LARGE, "limit");
    polygon_free(&grown);
}

/* On a grid this small, nearly every path overlaps and touches itself. */
static void any_tangle_has_an_outer_boundary(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 2000; round++) {
        ocrprep_point points[MOST];
        int count = random_int(&seed, 3, MOST);
        for (int i = 0; i < count; i++)
            points[i] = (ocrprep_point){600 * random_int(&seed, 0, 3), 600 * random_int(&seed, 0, 3)};
        polygon outline = {0};
        assert_ok(polygon_set(&outline, points, count, &test_error));
        assert_ok(keep_outer_boundary(&outline, &test_error));
        for (int probe = 0; probe < 20; probe++) {
            ocrprep_point point = {random_real(&seed, 0, 1800), random_real(&seed, 0, 1800)};
            if (polygon_contains(points, count, point) && !polygon_contains(outline.items, outline.count, point))
                assert_true(distance_to_outline(outline.items, outline.count, point) < 1.5);
        }
        polygon_free(&outline);
    }
}

static void a_simplified_outline_stays_near(void **state)
{
    (void)state;
    polygon ring = {0};
    ocrprep_point points[360];
    for (int i = 0; i < 360; i++)
        points[i] = (ocrprep_point){200 * cos(i * M_PI / 180), 80 * sin(i * M_PI / 180)};
    assert_ok(polygon_set(&ring, points, 360, &test_error));
    assert_ok(polygon_simplify(&ring, 2, &test_error));
    assert_in_range(ring.count, 12, 32);
    for (int i = 0; i < 360; i++)
        assert_true(distance_to_outline(ring.items, ring.count, points[i]) <= 2);
    polygon_free(&ring);
}

static void corners_have_one_order_however_they_are_given(void **state)
{
    (void)state;
    for (int degrees = -46; degrees <= 46; degrees++) {
        double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
        const ocrprep_point word[4] = {
            {0, 0}, {200 * c, 200 * s}, {200 * c - 40 * s, 200 * s + 40 * c}, {-40 * s, 40 * c}};
        for (int way = 0; way < 8; way++) {
            ocrprep_point quad[4];
            memcpy(quad, word, sizeof quad);
            quad_start_at(quad, way % 4);
            polygon_reverse(quad, way < 4 ? 0 : 4);
            quad_order_upright(quad);
            assert_memory_equal(quad, word, sizeof quad);
        }
    }
}

static void the_peers_corner_rules_differ_on_a_steep_box(void **state)
{
    (void)state;
    ocrprep_point quad[4] = {{40, 100}, {0, 4}, {50, 96}, {10, 0}};
    quad_order_by_diagonal(quad);
    assert_points(quad, {0, 4}, {10, 0}, {50, 96}, {40, 100});
    quad_order_by_x(quad);
    assert_points(quad, {10, 0}, {50, 96}, {40, 100}, {0, 4});
    assert_true(quad_is_convex(quad));
    assert_false(quad_is_convex((ocrprep_point[]){{0, 0}, {9, 9}, {9, 0}, {0, 9}}));
    assert_false(quad_is_convex((ocrprep_point[]){{0, 0}, {1, 1}, {2, 2}, {3, 3}}));
}

static void the_peers_reading_orders_differ_on_a_slant(void **state)
{
    (void)state;
    const placed_corner slant[] = {{{0, 16}, 0}, {{100, 8}, 1}, {{200, 0}, 2}, {{0, 26}, 3}};
    placed_corner boxes[4];
    memcpy(boxes, slant, sizeof boxes);
    order_like_paddleocr(boxes, 4);
    for (int i = 0; i < 4; i++)
        assert_int_equal(boxes[i].index, "1203"[i] - '0');
    order_like_rapidocr(boxes, 4);
    assert_memory_equal(boxes, slant, sizeof boxes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_is_the_area_of_the_points_in_both),
        cmocka_unit_test(the_rectangle_holds_all_points_and_none_is_smaller),
        cmocka_unit_test(a_hull_has_only_corners),
        cmocka_unit_test(an_offset_lies_at_its_distance_all_round),
        cmocka_unit_test(an_offset_has_clippers_bounds_and_a_limit),
        cmocka_unit_test(any_tangle_has_an_outer_boundary),
        cmocka_unit_test(a_simplified_outline_stays_near),
        cmocka_unit_test(corners_have_one_order_however_they_are_given),
        cmocka_unit_test(the_peers_corner_rules_differ_on_a_steep_box),
        cmocka_unit_test(the_peers_reading_orders_differ_on_a_slant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
