/* Spans, contours and fills, against plain loops over pixels. */
#include "support/test.h"

#include "detect/contours.h"
#include "geometry/fill.h"

#include <math.h>
#include <string.h>

#define MOST_SIDE 80

typedef struct grid {
    int width, height;
    uint8_t at[MOST_SIDE][MOST_SIDE];
} grid;

static grid random_grid(uint64_t *seed)
{
    grid mask = {random_int(seed, 1, MOST_SIDE), random_int(seed, 1, 20)};
    int density = random_int(seed, 0, 100);
    for (int y = 0; y < mask.height; y++)
        for (int x = 0; x < mask.width; x++)
            mask.at[y][x] = random_int(seed, 0, 99) < density;
    return mask;
}

static span_list spans_of(const grid *mask)
{
    span_list spans = {0};
    for (int y = 0; y < mask->height; y++)
        assert_ok(spans_add_row(&spans, y, mask->at[y], mask->width, &test_error));
    return spans;
}

/* Frees the spans. */
static void assert_spans(span_list got, const grid *wanted)
{
    grid drawn = {wanted->width, wanted->height};
    for (size_t i = 0; i < got.count; i++) {
        span own = got.items[i];
        assert_true(i == 0 || own.y > got.items[i - 1].y || own.first > got.items[i - 1].last + 1);
        memset(&drawn.at[own.y][own.first], 1, own.last - own.first + 1);
    }
    assert_true(memcmp(&drawn, wanted, sizeof drawn) == 0);
    spans_free(&got);
}

/* Each pixel becomes `level` if any from (-1, -1) to (reach, reach) of it is. */
static grid spread(const grid *mask, int reach, uint8_t level)
{
    grid out = *mask;
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            for (int v = y - 1; v <= y + reach; v++)
                for (int u = x - 1; u <= x + reach; u++)
                    if (u >= 0 && v >= 0 && u < mask->width && v < mask->height && mask->at[v][u] == level)
                        out.at[y][x] = level;
    return out;
}

static void morphology_on_spans_is_that_on_pixels(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        grid mask = random_grid(&seed), wanted = spread(&mask, 0, 1), eroded = spread(&mask, 1, 0);
        assert_spans(spans_of(&mask), &mask);
        span_list spans = spans_of(&mask);
        assert_ok(spans_dilate(&spans, 0, 1, mask.width, mask.height, &test_error));
        assert_spans(spans, &wanted);
        spans = spans_of(&mask);
        assert_ok(spans_open(&spans, mask.width, mask.height, &test_error));
        wanted = spread(&eroded, 1, 1);
        assert_spans(spans, &wanted);
    }
}

static void clear_outside(const grid *mask, grid *filled, int x, int y)
{
    if (x < 0 || y < 0 || x >= mask->width || y >= mask->height || mask->at[y][x] || !filled->at[y][x])
        return;
    filled->at[y][x] = 0;
    for (int way = 0; way < 4; way++)
        clear_outside(mask, filled, x + (way == 0) - (way == 1), y + (way == 2) - (way == 3));
}

static grid without_holes(const grid *mask)
{
    grid filled = *mask;
    for (int y = 0; y < mask->height; y++)
        memset(filled.at[y], 1, mask->width);
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            if (x == 0 || y == 0 || x == mask->width - 1 || y == mask->height - 1)
                clear_outside(mask, &filled, x, y);
    return filled;
}

static ocrprep_polygons *contours_of(const grid *mask, contour_options settings)
{
    span_list spans = spans_of(mask);
    ocrprep_polygons *contours = NULL;
    assert_ok(find_mask_contours(&settings, &spans, &contours, &test_error));
    spans_free(&spans);
    return contours;
}

static void filled_outermost_contours_cover_the_mask_once(void **state)
{
    (void)state;
    uint64_t seed = 2;
    span_list spans = {0};
    for (int round = 0; round < 500; round++) {
        grid mask = random_grid(&seed), covered = {mask.width, mask.height}, wanted = without_holes(&mask);
        ocrprep_polygons *contours = contours_of(&mask, (contour_options){0});
        for (size_t i = 0; i < contours->count; i++) {
            polygon outline = contours->items[i].outline;
            assert_ok(polygon_fill(outline.items, outline.count, mask.width, mask.height, &spans, &test_error));
            for (size_t j = 0; j < spans.count; j++)
                for (int x = spans.items[j].first; x <= spans.items[j].last; x++)
                    covered.at[spans.items[j].y][x]++;
        }
        assert_true(memcmp(&covered, &wanted, sizeof wanted) == 0);
        ocrprep_polygons_free(contours);
    }
    spans_free(&spans);
}

static void a_hole_comes_before_its_block_and_a_cap_warns(void **state)
{
    (void)state;
    const grid block = {7, 6, {{0}, {0, 1, 1, 1, 1, 1}, {0, 1, 1, 0, 1, 1}, {0, 1, 1, 1, 1, 1}, {0, 1, 1, 1, 1, 1}}};
    const ocrprep_point wanted[2][4] = {{{2, 2}, {3, 1}, {4, 2}, {3, 3}}, {{1, 1}, {1, 4}, {5, 4}, {5, 1}}};
    for (int cap = 0; cap <= 2; cap++) {
        ocrprep_polygons *contours = contours_of(&block, (contour_options){.holes = true, .max_candidates = cap});
        assert_int_equal(contours->count, cap == 1 ? 1 : 2);
        assert_int_equal(contours->warnings.count, cap == 1);
        for (size_t i = 0; i < contours->count; i++) {
            assert_int_equal(contours->items[i].outline.count, 4);
            assert_memory_equal(contours->items[i].outline.items, wanted[i], sizeof wanted[i]);
        }
        ocrprep_polygons_free(contours);
    }
}

static void a_fill_is_cut_to_the_image(void **state)
{
    (void)state;
    const ocrprep_point vast[] = {{-1e30F, -1e9F}, {INFINITY, -5}, {1e9F, 1e9F}, {NAN, 1e9F}};
    span_list spans = {0};
    assert_ok(polygon_fill(vast, 4, 3, 2, &spans, &test_error));
    assert_spans(spans, &(grid){3, 2, {{1, 1, 1}, {1, 1, 1}}});
}

static void logits_and_probabilities_give_one_mask(void **state)
{
    (void)state;
    int8_t logits[256];
    float probabilities[256];
    for (int i = 0; i < 256; i++)
        logits[i] = (int8_t)(i - 128);
    const score_plane stored = {256, 1, NULL, logits}, real = {256, 1, probabilities};
    score_plane_read(&stored, 0, 0, 256, probabilities);
    assert_float_equal(probabilities[128 + LOGIT_STEPS], 0.7310586, 1e-6);
    for (int percent = 0; percent <= 100; percent++) {
        uint8_t got[256], wanted[256];
        score_plane_mask_row(&stored, 0, percent / 100.0, got);
        score_plane_mask_row(&real, 0, percent / 100.0, wanted);
        assert_memory_equal(got, wanted, sizeof got);
    }
    const span_list pixels = {&(span){0, 1, 255}, 1};
    assert_float_equal(score_plane_mean(&stored, &pixels), 0.5, 1e-6);
    assert_float_equal(score_plane_mean(&real, &pixels), 0.5, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(morphology_on_spans_is_that_on_pixels),
        cmocka_unit_test(filled_outermost_contours_cover_the_mask_once),
        cmocka_unit_test(a_hole_comes_before_its_block_and_a_cap_warns),
        cmocka_unit_test(a_fill_is_cut_to_the_image),
        cmocka_unit_test(logits_and_probabilities_give_one_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
