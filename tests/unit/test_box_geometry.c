/* Seeded properties of oriented boxes, their index, connected parts and reading order. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

#include "geometry/bounds_index.h"
#include "geometry/components.h"
#include "geometry/oriented_box.h"
#include "geometry/reading_order.h"

static oriented_box random_box(uint64_t *seed)
{
    float angle = random_real(seed, -M_PI, M_PI);
    ocrprep_point centre = {random_real(seed, 0, 1000), random_real(seed, 0, 1000)};
    return (oriented_box){centre, {cosf(angle), sinf(angle)}, random_real(seed, 2, 200), random_real(seed, 2, 40)};
}

static void corners_give_the_box_back(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        oriented_box box = random_box(&seed), inner = box_grown(&box, -0.5f, -0.5f);
        ocrprep_point corners[4];
        box_corners(&box, corners);
        oriented_box again = box_of_corners(corners);
        assert_true(polygon_signed_area(corners, 4) > 0);
        assert_true(dot(again.axis, box.axis) > 0.9999f && fabsf(again.height - box.height) < 0.01f);
        assert_true(fabsf(box_overlap(&box, &inner) - box_area(&inner)) < 0.1f);
        assert_true(fabsf(box_bounds(&box).right - polygon_bounds(corners, 4).right) < 0.01f);
    }
}

static void the_index_finds_what_a_full_search_finds(void **state)
{
    (void)state;
    uint64_t seed = 2;
    bounds areas[200];
    for (size_t count = 0; count <= 200; count += 1 + count / 4) {
        bounds_index index = {0};
        for (size_t i = 0; i < count; i++) {
            oriented_box box = random_box(&seed);
            areas[i] = box_bounds(&box);
            assert_ok(bounds_index_add(&index, areas[i], i, &test_error));
        }
        bounds_index_build(&index);
        for (int round = 0; round < 30; round++) {
            oriented_box box = random_box(&seed);
            int times[200] = {0};
            size_t id;
            for (bounds_query near = {&index, box_bounds(&box)}; bounds_query_next(&near, &id);)
                times[id]++;
            for (size_t i = 0; i < count; i++)
                assert_int_equal(times[i], bounds_meet(areas[i], box_bounds(&box)));
        }
        bounds_index_free(&index);
    }
}

enum { SIDE = 24 };

static void flood(uint8_t mask[SIDE][SIDE], int x, int y, size_t part, size_t parts[SIDE][SIDE])
{
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || !mask[y][x])
        return;
    mask[y][x] = 0;
    parts[y][x] = part;
    for (int i = 0; i < 9; i++)
        flood(mask, x + i % 3 - 1, y + i / 3 - 1, part, parts);
}

static void parts_are_those_of_a_flood_fill(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 3; round < 200; round++) {
        uint8_t mask[SIDE][SIDE];
        span_list spans = {0};
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++)
                mask[y][x] = random_int(&seed, 0, 199) < (int)round;
            assert_ok(spans_add_row(&spans, y, mask[y], SIDE, &test_error));
        }
        size_t wanted[SIDE][SIDE] = {{0}}, wanted_count = 0, *parts, count;
        for (int i = 0; i < SIDE * SIDE; i++)
            if (mask[i / SIDE][i % SIDE])
                flood(mask, i % SIDE, i / SIDE, wanted_count++, wanted);
        assert_ok(spans_number_parts(&spans, &parts, &count, &test_error));
        assert_int_equal(count, wanted_count);
        for (size_t i = 0; i < spans.count; i++)
            assert_int_equal(parts[i], wanted[spans.items[i].y][spans.items[i].first]);
        free(parts);
        spans_free(&spans);
    }
}

static void a_shuffled_grid_is_read_by_rows_or_by_columns(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 4; round < 100; round++) {
        size_t rows = random_int(&seed, 1, 12), columns = random_int(&seed, 1, 5), count = rows * columns;
        read_box boxes[60];
        for (size_t i = 0; i < count; i++) {
            size_t row = i / columns, other = random_int(&seed, 0, (int)i);
            float x = 300.0f * (i % columns), y = 26.0f * row + random_real(&seed, -3, 3);
            boxes[i] = (read_box){{x, y, x + random_real(&seed, 20, 250), y + 28}, i};
            read_box swapped = boxes[other];
            boxes[other] = boxes[i];
            boxes[i] = swapped;
        }
        assert_ok(order_by_columns(boxes, count, any_gutter, &test_error));
        for (size_t i = 0; i < count; i++)
            assert_int_equal(boxes[i].id, i % rows * columns + i / rows);
        order_by_rows(boxes, count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(boxes[i].id, i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_give_the_box_back),
        cmocka_unit_test(the_index_finds_what_a_full_search_finds),
        cmocka_unit_test(parts_are_those_of_a_flood_fill),
        cmocka_unit_test(a_shuffled_grid_is_read_by_rows_or_by_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
