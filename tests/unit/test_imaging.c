/* Properties of resizing, warping, turning and drawing that need no other program. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/page.h"
#include "image/color.h"
#include "image/orient.h"
#include "image/resize.h"
#include "image/warp.h"
#include "ocrprep/draw.h"
#include "support/canvas.h"
#include "support/test.h"

static uint64_t seed = 7;

static size_t size_of(raster image)
{
    return image.stride * image.height;
}

static raster blank(int width, int height, int channels, ocrprep_type type)
{
    raster image = raster_packed(NULL, width, height, channels, type);
    image.data = alloc_zeroed(size_of(image), 1);
    return image;
}

static raster noise(int width, int height, int channels, ocrprep_type type)
{
    const raster image = blank(width, height, channels, type);
    if (type == OCRPREP_UINT8)
        random_bytes(&seed, image.data, size_of(image));
    for (size_t i = 0; type == OCRPREP_FLOAT32 && i < size_of(image) / sizeof(float); i++)
        ((float *)image.data)[i] = (float)random_real(&seed, -9, 9);
    return image;
}

static resize_spec random_spec(void)
{
    resize_spec spec = {.channels = random_int(&seed, 1, 4), .filter = random_int(&seed, 0, FILTER_ANTIALIAS)};
    spec.type = random_int(&seed, 0, 3) ? OCRPREP_UINT8 : OCRPREP_FLOAT32;
    spec.width = random_int(&seed, 1, 50);
    spec.height = random_int(&seed, 1, 30);
    const int times = random_int(&seed, -4, 2); /* now and then the same size, or exactly twice it */
    spec.source_width = times > 0 ? spec.width * times : random_int(&seed, 1, 120);
    spec.source_height = times > 0 ? spec.height * times : random_int(&seed, 1, 90);
    return spec;
}

/* Each strip gets a copy of only the rows that the plan names, so that a sanitizer sees any other being read. */
static void strips_equal_the_whole(void **state)
{
    (void)state;
    for (int round = 0; round < 400; round++) {
        const resize_spec spec = random_spec();
        const raster source = noise(spec.source_width, spec.source_height, spec.channels, spec.type);
        const raster whole = blank(spec.width, spec.height, spec.channels, spec.type);
        const raster pieced = blank(spec.width, spec.height, spec.channels, spec.type);
        assert_ok(resize(source, whole, spec.filter, &test_error));
        resize_plan *plan;
        assert_ok(resize_plan_new(&spec, &plan, &test_error));
        for (int top = 0, count; top < spec.height; top += count) {
            count = random_int(&seed, 1, MIN(7, spec.height - top));
            const row_range needed = resize_source_rows(plan, (row_range){top, count});
            const raster rows = blank(source.width, needed.count, spec.channels, spec.type);
            memcpy(rows.data, raster_row(source, needed.top), size_of(rows));
            assert_ok(
                resize_rows(plan, rows, needed.top, raster_part(pieced, 0, top, spec.width, count), top, &test_error));
            free(rows.data);
        }
        assert_memory_equal(whole.data, pieced.data, size_of(whole));
        resize_plan_free(plan);
        free(source.data);
        free(whole.data);
        free(pieced.data);
    }
}

static void expect_flat_resize(resize_spec spec, uint8_t level)
{
    const raster source = blank(spec.source_width, spec.source_height, spec.channels, OCRPREP_UINT8);
    const raster target = blank(spec.width, spec.height, spec.channels, OCRPREP_UINT8);
    memset(source.data, level, size_of(source));
    assert_ok(resize(source, target, spec.filter, &test_error));
    for (size_t i = 0; i < size_of(target); i++)
        assert_int_equal(((uint8_t *)target.data)[i], level);
    free(source.data);
    free(target.data);
}

static void flat_stays_flat(void **state)
{
    (void)state;
    for (int round = 0; round < 300; round++)
        expect_flat_resize(random_spec(), round % 2 ? 255 : random_int(&seed, 0, 255));
    for (image_filter filter = FILTER_NEAREST; filter <= FILTER_ANTIALIAS; filter++) {
        expect_flat_resize((resize_spec){70000, 1, 1, 1, 1, .filter = filter}, 201);
        expect_flat_resize((resize_spec){1, 70000, 1, 1, 1, .filter = filter}, 201);
        expect_flat_resize((resize_spec){1, 1, 70000, 1, 1, .filter = filter}, 201);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    const resize_spec spec = {300, 1000, 123, 410, 3, OCRPREP_UINT8, FILTER_AREA, 0.41, 0.41};
    const raster source = noise(300, 1000, 3, OCRPREP_UINT8);
    const raster alone = blank(123, 410, 3, OCRPREP_UINT8), shared = blank(123, 410, 3, OCRPREP_UINT8);
    thread_pool *pool;
    assert_ok(thread_pool_new(3, &pool, &test_error));
    assert_ok(resize_whole(&spec, source, alone, NULL, &test_error));
    assert_ok(resize_whole(&spec, source, shared, pool, &test_error));
    assert_memory_equal(alone.data, shared.data, size_of(alone));
    thread_pool_free(pool);
    free(source.data);
    free(alone.data);
    free(shared.data);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    resize_plan *plan;
    assert_fails(resize_plan_new(&(resize_spec){9, 9, 0, 4, 1, OCRPREP_UINT8}, &plan, &test_error),
                 OCRPREP_BAD_ARGUMENT, "0 x 4");
    assert_fails(resize_plan_new(&(resize_spec){9, 9, resize_side(9, 1e30), 4, 1, OCRPREP_UINT8}, &plan, &test_error),
                 OCRPREP_TOO_LARGE, "sides are from");
    assert_int_equal(resize_side(5, 0.5), 2);
    assert_int_equal(resize_side(7, 0.5), 4);
}

static void borders(void **state)
{
    (void)state;
    static const char *const wanted[] = {"....abc....", "aaaaabccccc", "ccbaabccbaa", "cabcabcabca", "abcbabcbabc"};
    char letters[] = "abc", got[12] = "";
    for (border_mode border = BORDER_CONSTANT; border <= BORDER_REFLECT_101; border++) {
        for (image_filter filter = FILTER_NEAREST; filter <= FILTER_CUBIC; filter++) {
            warp(raster_packed(letters, 3, 1, 1, OCRPREP_UINT8), &(homography){{1, 0, -4, 0, 1, 0, 0, 0, 1}},
                 &(warp_options){filter, border, {'.'}}, raster_packed(got, 11, 1, 1, OCRPREP_UINT8), 0);
            assert_string_equal(got, wanted[border]);
        }
    }
}

static void homographies_reach_their_corners(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        ocrprep_point quads[2][4];
        for (int i = 0; i < 8; i++)
            quads[i / 4][i % 4] = (ocrprep_point){(i + 1) / 2 % 2 * 900 + random_real(&seed, 0, 200),
                                                  i / 2 % 2 * 900 + random_real(&seed, 0, 200)};
        homography h;
        assert_true(homography_from_points(quads[0], quads[1], &h));
        for (int i = 0; i < 4; i++) {
            const double x = quads[0][i].x, y = quads[0][i].y, q = h.m[6] * x + h.m[7] * y + h.m[8];
            assert_true(fabs((h.m[0] * x + h.m[1] * y + h.m[2]) / q - quads[1][i].x) < 1e-6);
            assert_true(fabs((h.m[3] * x + h.m[4] * y + h.m[5]) / q - quads[1][i].y) < 1e-6);
        }
    }
    homography h;
    assert_false(homography_from_rectangle(5, 5, (ocrprep_point[]){{0, 0}, {1, 1}, {2, 2}, {0, 9}}, &h));
    assert_false(homography_from_rectangle(5, 5, (ocrprep_point[4]){{0}}, &h));
    assert_false(homography_invert(&(homography){{0.1, 0.2, 5, 0.3, 0.6, 7, 0, 0, 1}}, &h));
}

static void orientations(void **state)
{
    (void)state;
    static const char *const wanted[] = {"abcdef", "cbafed", "fedcba", "defabc",
                                         "adbecf", "daebfc", "fcebda", "cfbead"};
    for (reorientation how = ORIENT_KEEP; how <= ORIENT_TURN_ANTICLOCKWISE; how++) {
        ocrprep_image *turned;
        assert_ok(image_reorient((ocrprep_view){(const uint8_t *)"abc.def", 3, 2, 1, 4}, how, &turned, &test_error));
        assert_int_equal(turned->width, how >= ORIENT_TRANSPOSE ? 2 : 3);
        assert_memory_equal(turned->pixels, wanted[how - 1], 6);
        ocrprep_image_free(turned);
    }
    for (int channels = 1; channels <= 4; channels++) {
        const raster source = noise(70, 45, channels, OCRPREP_UINT8);
        ocrprep_image *there, *back;
        assert_ok(image_turn((ocrprep_view){source.data, 70, 45, channels, source.stride}, 5, &there, &test_error));
        assert_ok(image_turn(ocrprep_image_view(there), -1, &back, &test_error));
        assert_memory_equal(back->pixels, source.data, size_of(source));
        ocrprep_image_free(there);
        ocrprep_image_free(back);
        free(source.data);
    }
}

static void grey_and_colour(void **state)
{
    (void)state;
    const uint8_t primaries[] = {255, 0, 0, 0, 255, 0, 0, 0, 255};
    ocrprep_image *grey, *colour;
    assert_ok(image_with_channels((ocrprep_view){primaries, 3, 1, 3, 9}, 1, &grey, &test_error));
    assert_ok(image_with_channels(ocrprep_image_view(grey), 3, &colour, &test_error));
    assert_memory_equal(colour->pixels, ((uint8_t[]){76, 76, 76, 150, 150, 150, 29, 29, 29}), 9);
    ocrprep_image_free(grey);
    ocrprep_image_free(colour);
}

/* 'g' for green, 'r' for red, 'w' for white. */
static char colour_at(const ocrprep_image *picture, int x, int y)
{
    const uint8_t *pixel = image_row(picture, y) + (size_t)x * 3;
    return pixel[0] == pixel[1] ? 'w' : pixel[0] > pixel[1] ? 'r' : 'g';
}

static void drawing(void **state)
{
    (void)state;
    ocrprep_image *paper = canvas_new(200, 120, 1), *picture;
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    for (int i = 0; i < 3; i++) {
        const float top = 10 + 40.0F * i;
        assert_ok(ocrprep_page_add(page, (ocrprep_point[]){{40, top}, {160, top}, {160, top + 20}, {40, top + 20}},
                                   &test_error));
    }
    ocrprep_region *regions = page->regions.items;
    regions[1].skipped = strdup("too small");
    assert_ok(polygon_set(&regions[2].outline, (ocrprep_point[]){{40, 90}, {100, 80}, {160, 90}, {100, 115}}, 4,
                          &test_error));
    page_add_region(page)->points[1] = (ocrprep_point){-3e30F, 2e30F};
    page_add_region(page)->points[0] = (ocrprep_point){NAN, INFINITY};
    assert_ok(ocrprep_page_draw(page, ocrprep_image_view(paper), &picture, &test_error));

    assert_int_equal(colour_at(picture, 100, 10), 'g');
    assert_int_equal(colour_at(picture, 100, 20), 'w');
    assert_int_equal(colour_at(picture, 100, 50), 'r');
    assert_int_equal(colour_at(picture, 100, 80), 'g'); /* the outline, in place of the quad */
    assert_int_equal(colour_at(picture, 100, 90), 'w');
    assert_int_equal(colour_at(picture, 34, 14), 'g'); /* the label, and the stem of its 1 */
    assert_int_equal(colour_at(picture, 36, 14), 'w');
    ocrprep_image_free(picture);
    ocrprep_image_free(paper);
    ocrprep_page_free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_equal_the_whole),
        cmocka_unit_test(flat_stays_flat),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(borders),
        cmocka_unit_test(homographies_reach_their_corners),
        cmocka_unit_test(orientations),
        cmocka_unit_test(grey_and_colour),
        cmocka_unit_test(drawing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
