/* The stages after dilation: clipping, cropping, and batches for a recogniser. */
#include "support/test.h"

#include "core/image.h"
#include "core/memory.h"
#include "crop/crop.h"
#include "detect/clip.h"
#include "engine/engine.h"
#include "pipeline/lines.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 250, HEIGHT = 200 };

static uint8_t pixels[HEIGHT][WIDTH][3];
static const ocrprep_view page = {**pixels, WIDTH, HEIGHT, 3, sizeof *pixels};

/* Red is x and green is y, so a crop's pixels say where they came from. */
static int draw_page(void **state)
{
    (void)state;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x], (uint8_t[]){x, y, 200}, 3);
    return 0;
}

static ocrprep_region box(float left, float top, float right, float bottom)
{
    return (ocrprep_region){{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
}

static ocrprep_image *cut(crop_settings settings, ocrprep_region region, int width, int height)
{
    ocrprep_image *crop = NULL;
    assert_ok(crop_region(&settings, page, &region, &crop, &test_error));
    assert_int_equal(crop->width, width);
    assert_int_equal(crop->height, height);
    return crop;
}

static void assert_from(const ocrprep_image *crop, int x, int y, double page_x, double page_y, double tolerance)
{
    assert_float_equal(image_row(crop, y)[3 * x], page_x, tolerance);
    assert_float_equal(image_row(crop, y)[3 * x + 1], page_y, tolerance);
}

static void whole_corners_copy_pixels_and_overhang_repeats_the_edge(void **state)
{
    (void)state;
    const int corners[][2] = {{-5, 190}, {0, 0}, {205, 180}, {206, 30}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const int left = corners[i][0], top = corners[i][1];
        ocrprep_image *crop = cut((crop_settings){0}, box(left, top, left + 45, top + 20), 45, 20);
        for (int y = 0; y < 20; y++)
            for (int x = 0; x < 45; x++)
                assert_from(crop, x, y, CLAMP(left + x, 0, WIDTH - 1), MIN(top + y, HEIGHT - 1), 0);
        ocrprep_image_free(crop);
    }
}

static void the_first_corner_is_the_top_left_and_nothing_is_mirrored(void **state)
{
    (void)state;
    const ocrprep_region upside_down[] = {{{{40, 30}, {10, 30}, {10, 20}, {40, 20}}},
                                          {{{40, 30}, {40, 20}, {10, 20}, {10, 30}}}};
    for (int i = 0; i < 2; i++) {
        ocrprep_image *crop = cut((crop_settings){0}, upside_down[i], 30, 10);
        assert_from(crop, 0, 0, 39, 29, 0);
        assert_from(crop, 29, 0, 10, 29, 0);
        ocrprep_image_free(crop);
    }
}

static void only_a_setting_turns_or_scales_a_crop(void **state)
{
    (void)state;
    ocrprep_region tall = box(10, 20, 30, 50);
    ocrprep_image_free(cut((crop_settings){0}, tall, 20, 30));
    ocrprep_image_free(cut((crop_settings){.turn = TURN_VERTICAL}, tall, 20, 30));
    ocrprep_image_free(cut((crop_settings){.turn = TURN_TALL}, box(10, 20, 30, 49), 20, 29));
    ocrprep_image_free(cut((crop_settings){.cut = CUT_PADDLEOCR}, box(10, 20, 30.9F, 49.9F), 20, 29));
    ocrprep_image *crop = cut((crop_settings){.turn = TURN_TALL}, tall, 30, 20);
    assert_from(crop, 0, 0, 29, 20, 0);
    ocrprep_image_free(crop);
    tall.flags = REGION_VERTICAL;
    crop = cut((crop_settings){.turn = TURN_VERTICAL, .height = 32, .grey = true}, tall, 48, 32);
    assert_int_equal(crop->channels, 1);
    ocrprep_image_free(crop);
}

static void an_arc_is_straightened_without_kinks(void **state)
{
    (void)state;
    ocrprep_point band[14];
    for (int i = 0; i < 7; i++) {
        double angle = (i - 3) * M_PI / 9;
        band[i] = (ocrprep_point){125 + 120 * sin(angle), 150 - 120 * cos(angle)};
        band[13 - i] = (ocrprep_point){125 + 90 * sin(angle), 150 - 90 * cos(angle)};
    }
    ocrprep_region region = box(20, 30, 230, 105);
    region.outline = (polygon){band, 14};
    region.flags = REGION_CURVED;
    ocrprep_image *crop = cut((crop_settings){0}, region, 219, 30);
    for (int y = 0; y < 30; y++)
        for (int x = 0; x < 219; x++) { /* chords would be 1.8 pixels out */
            double angle = ((x + 0.5) / 219 - 0.5) * 2 * M_PI / 3, radius = 119.5 - y;
            assert_from(crop, x, y, 124.5 + radius * sin(angle), 149.5 - radius * cos(angle), 0.9);
        }
    ocrprep_image_free(crop);
    ocrprep_image_free(cut((crop_settings){.curves = CURVES_BOX}, region, 210, 75));
}

static void a_mask_paints_the_outside_in_the_median_colour(void **state)
{
    (void)state;
    ocrprep_region region = box(100, 100, 160, 160);
    region.outline = (polygon){(ocrprep_point[]){{130, 100}, {160, 130}, {130, 160}, {100, 130}}, 4};
    ocrprep_image *crop = cut((crop_settings){.mask = true}, region, 60, 60);
    assert_from(crop, 0, 0, 130, 130, 0);
    assert_from(crop, 59, 59, 130, 130, 0);
    assert_from(crop, 10, 33, 110, 133, 0);
    ocrprep_image_free(crop);
}

static void a_bad_region_is_refused_with_its_cause(void **state)
{
    (void)state;
    const struct {
        ocrprep_region region;
        ocrprep_status status;
        const char *words;
    } cases[] = {
        {{{{0, 0}, {9, 9}, {9, 0}, {0, 9}}}, OCRPREP_BAD_DATA, "convex"},
        {box(5, 5, 50, 5), OCRPREP_BAD_DATA, "convex"},
        {box(250, 0, 300, 20), OCRPREP_BAD_DATA, "off the page"},
        {box(0, 0, 1e30F, 20), OCRPREP_TOO_LARGE, "coordinate"},
        {box(0, NAN, 10, 20), OCRPREP_TOO_LARGE, "coordinate"},
        {box(0, 0, 9000, 9000), OCRPREP_TOO_LARGE, "9000 x 9000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ocrprep_image *crop = NULL;
        assert_fails(crop_region(&(crop_settings){0}, page, &cases[i].region, &crop, &test_error), cases[i].status,
                     cases[i].words);
        assert_null(crop);
    }
}

static void a_straight_box_is_cut_at_the_edge_and_a_turned_one_overhangs(void **state)
{
    (void)state;
    const ocrprep_region given[] = {
        box(-3, 5, 40, 15), box(-30, 5, -1, 15), {{{-2, 10}, {38, 40}, {32, 48}, {-8, 18}}}};
    const ocrprep_region wanted[] = {box(0, 11, 80, 31), {{{-4, 21}, {76, 81}, {64, 97}, {-16, 37}}}};
    ocrprep_polygons *polygons = alloc_zeroed(1, sizeof *polygons);
    for (size_t i = 0; i < COUNT_OF(given); i++)
        assert_ok(polygons_add(polygons, given[i].points, 4, &test_error));
    clip_to_page(&(ocrprep_maps){.to_page = {2, 2, 0, 1, WIDTH, HEIGHT}}, polygons);
    assert_int_equal(polygons->count, 2);
    for (size_t i = 0; i < 2; i++)
        assert_memory_equal(polygons->items[i].outline.items, wanted[i].points, sizeof wanted[i].points);
    ocrprep_polygons_free(polygons);
}

static void a_batch_is_as_wide_as_its_widest_line_and_padded_with_zeros(void **state)
{
    (void)state;
    const uint8_t white[] = {255, 255};
    const ocrprep_view lines[] = {view_part(page, 0, 0, 250, 24), {white, 2, 1, 1, 2}, view_part(page, 0, 0, 20, 10)};
    size_t order[3];
    ocrprep_order_lines(lines, 3, order);
    assert_memory_equal(order, ((size_t[]){1, 2, 0}), sizeof order);

    const ocrprep_engine engine = {.settings = test_settings("")};
    ocrprep_tensor *batch = NULL;
    int widths[2];
    assert_ok(ocrprep_recognition_prehandle(&engine, lines, 2, &batch, widths, &test_error));
    assert_memory_equal(batch->shape, ((int64_t[]){2, 3, 48, 500}), 4 * sizeof(int64_t));
    assert_memory_equal(widths, ((int[]){500, 96}), sizeof widths);
    float(*values)[3][48][500] = batch->data;
    assert_float_equal(values[0][0][0][0], 200 / 127.5 - 1, 1e-6); /* blue comes first */
    assert_float_equal(values[0][2][0][0], -1, 1e-6);
    assert_float_equal(values[1][2][47][95], 1, 1e-6);
    assert_float_equal(values[1][2][47][96], 0, 0);
    ocrprep_tensor_free(batch);
    ocrprep_settings_free(engine.settings);

    line_slot slot;
    assert_ok(lines_slot(&(recognize_settings){48, 320}, lines + 1, 2, &slot, &test_error));
    assert_int_equal(slot.width, 320);
    assert_ok(lines_slot(&(recognize_settings){48, 320, 400}, lines, 3, &slot, &test_error));
    assert_int_equal(line_width(lines[0], slot), 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_corners_copy_pixels_and_overhang_repeats_the_edge),
        cmocka_unit_test(the_first_corner_is_the_top_left_and_nothing_is_mirrored),
        cmocka_unit_test(only_a_setting_turns_or_scales_a_crop),
        cmocka_unit_test(an_arc_is_straightened_without_kinks),
        cmocka_unit_test(a_mask_paints_the_outside_in_the_median_colour),
        cmocka_unit_test(a_bad_region_is_refused_with_its_cause),
        cmocka_unit_test(a_straight_box_is_cut_at_the_edge_and_a_turned_one_overhangs),
        cmocka_unit_test(a_batch_is_as_wide_as_its_widest_line_and_padded_with_zeros),
    };
    return cmocka_run_group_tests(tests, draw_page, NULL);
}
