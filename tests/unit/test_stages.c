/* The public stages, called one by one, are the whole of ocrprep_detect(). */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

#include "core/page.h"
#include "detect/detector.h"
#include "engine/engine.h"
#include "geometry/measure.h"
#include "net/builtin.h"
#include "support/canvas.h"

static ocrprep_engine *engine_with(const char *changes)
{
    ocrprep_settings *settings = test_settings(changes);
    ocrprep_engine *engine;
    assert_ok(ocrprep_engine_new(settings, &engine, &test_error));
    ocrprep_settings_free(settings);
    return engine;
}

/* Small print asks for a closer look, and the heading for a wider one. */
static ocrprep_image *mixed_page(void)
{
    ocrprep_image *image = canvas_new(1500, 900, 3);
    canvas_text(image, (pen){.size = 230, .x = 60, .y = 260, .colour = {150, 20, 20}}, "Notice", NULL);
    for (int row = 0; row < 8; row++)
        canvas_text(image, (pen){.size = 13, .x = 80, .y = 400 + 30 * row}, "Small print goes on for a while", NULL);
    canvas_text(image, (pen){.size = 30, .x = 1300, .y = 600, .angle = 170}, "Nearly upside down", NULL);
    return image;
}

typedef struct effort {
    int looks;
    double pixels; /* that the network saw */
} effort;

static effort detect_by_stages(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page)
{
    ocrprep_search *search;
    assert_ok(ocrprep_search_new(engine, image, page, &search, &test_error));
    effort spent = {0};
    for (const ocrprep_look *look; (look = ocrprep_search_next(search)); spent.looks++) {
        ocrprep_input *input;
        ocrprep_maps *maps;
        ocrprep_polygons *polygons;
        assert_ok(ocrprep_detection_prehandle(engine, look, &input, &test_error));
        spent.pixels += (double)input->image->width * input->image->height;
        assert_ok(ocrprep_run_detector(engine, input, &maps, &test_error));
        assert_ok(ocrprep_find_contours(engine, maps, &polygons, &test_error));
        assert_ok(ocrprep_dilate_polygons(engine, maps, polygons, &test_error));
        assert_ok(ocrprep_resize_and_clip(engine, maps, polygons, &test_error));
        assert_ok(ocrprep_search_add(search, polygons, &test_error));
        ocrprep_polygons_free(polygons);
        ocrprep_maps_free(maps);
        ocrprep_input_free(input);
    }
    assert_ok(ocrprep_search_finish(search, &test_error));
    ocrprep_search_free(search);
    assert_ok(ocrprep_turn_upright(engine, image, page, &test_error));
    assert_ok(ocrprep_order_regions(engine, page, &test_error));
    return spent;
}

static ocrprep_page *empty_page(void)
{
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    return page;
}

/* Returns the number of looks. */
static int check_stages_against_chain(const char *settings, size_t regions)
{
    ocrprep_image *image = mixed_page();
    ocrprep_engine *engine = engine_with(settings);
    ocrprep_page *whole = empty_page(), *staged = empty_page();
    assert_ok(ocrprep_detect(engine, ocrprep_image_view(image), whole, &test_error));
    int looks = detect_by_stages(engine, ocrprep_image_view(image), staged).looks;

    assert_true(ocrprep_page_region_count(whole) >= regions);
    assert_int_equal(ocrprep_page_region_count(staged), ocrprep_page_region_count(whole));
    for (size_t i = 0; i < ocrprep_page_region_count(whole); i++) {
        const ocrprep_region *a = ocrprep_page_region(whole, i), *b = ocrprep_page_region(staged, i);
        assert_memory_equal(ocrprep_region_points(a), ocrprep_region_points(b), 4 * sizeof(ocrprep_point));
        assert_true(ocrprep_region_score(a) == ocrprep_region_score(b));
    }
    assert_true(ocrprep_page_scale(whole) == ocrprep_page_scale(staged));
    ocrprep_page_free(whole);
    ocrprep_page_free(staged);
    ocrprep_engine_free(engine);
    ocrprep_image_free(image);
    return looks;
}

static void stages_give_the_chains_result(void **state)
{
    (void)state;
    assert_true(check_stages_against_chain("jobs=4", 10) >= 3);
    assert_int_equal(check_stages_against_chain("fit=min-area min-score=0.5 order=paddleocr", 2), 1);
}

static ocrprep_image *two_lines(ocrprep_point ink[2][4])
{
    ocrprep_image *image = canvas_new(640, 480, 1);
    canvas_text(image, (pen){.size = 24, .x = 60, .y = 100}, "Harbour office", ink[0]);
    canvas_text(image, (pen){.size = 24, .x = 260, .y = 380}, "Open from nine to five", ink[1]);
    return image;
}

static void check_two_lines(const ocrprep_page *page, ocrprep_point ink[2][4])
{
    ocrprep_point corners[2][4];
    float scores[2], angles[2];
    unsigned flags[2];
    bool kept[2];
    assert_int_equal(ocrprep_page_boxes(page, NULL, NULL, NULL, NULL, NULL), 2);
    ocrprep_page_boxes(page, corners[0], scores, angles, flags, kept);
    for (int line = 0; line < 2; line++) {
        assert_true(kept[line] && flags[line] == 0 && fabsf(angles[line]) < 1);
        assert_true(scores[line] == ocrprep_region_score(ocrprep_page_region(page, line)));
        for (int i = 0; i < 4; i++)
            assert_true(point_distance(corners[line][i], ink[line][i]) < 14);
    }
}

static void a_score_map_can_be_read_and_given_back(void **state)
{
    (void)state;
    ocrprep_point ink[2][4];
    ocrprep_image *image = two_lines(ink), *blank = canvas_new(640, 480, 1);
    ocrprep_engine *engine = engine_with("upright=false");
    ocrprep_tensor *scores;
    assert_ok(ocrprep_score_map(engine, ocrprep_image_view(image), &scores, &test_error));
    assert_true(scores->rank == 2 && scores->shape[0] == 720 && scores->shape[1] == 960);
    ocrprep_page *page = empty_page();
    assert_ok(ocrprep_detect_in_map(engine, ocrprep_image_view(blank), scores, page, &test_error));
    check_two_lines(page, ink);

    ((float *)scores->data)[0] = -7;
    assert_fails(ocrprep_detect_in_map(engine, ocrprep_image_view(blank), scores, page, &test_error), OCRPREP_BAD_DATA,
                 "no probability");
    ocrprep_page_free(page);
    ocrprep_tensor_free(scores);
    ocrprep_engine_free(engine);
    ocrprep_image_free(image);
    ocrprep_image_free(blank);
}

/* The caller's network has one output for the whole input, and calls all of it text. */
static void a_callers_map_covers_the_input(void **state)
{
    (void)state;
    ocrprep_image *image = canvas_new(640, 480, 1);
    ocrprep_engine *engine = engine_with("scale=0.5");
    ocrprep_page *page = empty_page();
    ocrprep_search *search;
    ocrprep_input *input;
    ocrprep_tensor *given, *copy;
    ocrprep_maps *maps;
    assert_ok(ocrprep_search_new(engine, ocrprep_image_view(image), page, &search, &test_error));
    assert_ok(ocrprep_detection_prehandle(engine, ocrprep_search_next(search), &input, &test_error));
    assert_true(ocrprep_input_image(input)->width >= 320 && !ocrprep_input_tensor(input));
    assert_ok(ocrprep_tensor_new(OCRPREP_UINT8, 2, (const int64_t[]){1, 1}, &given, &test_error));
    *(uint8_t *)given->data = 255;
    assert_ok(ocrprep_maps_new(input, given, &maps, &test_error));
    assert_ok(ocrprep_maps_scores(maps, &copy, &test_error));
    assert_true(copy->count == 1 && *(float *)copy->data == 1);
    assert_true(point_distance(ocrprep_maps_to_page(maps, (ocrprep_point){0.5f, 0.5f}), (ocrprep_point){320, 240}) <
                0.01);
    ocrprep_tensor_free(copy);
    ocrprep_tensor_free(given);
    ocrprep_maps_free(maps);
    ocrprep_input_free(input);
    ocrprep_search_free(search);
    ocrprep_page_free(page);
    ocrprep_engine_free(engine);
    ocrprep_image_free(image);
}

static double pixels_seen_of_full_page(int width, int height)
{
    ocrprep_image *image = canvas_new(width, height, 1);
    size_t lines = 0;
    for (int x = 50; x < width - 750; x += 800)
        for (int y = 80; y < height - 40; y += 44, lines++)
            canvas_text(image, (pen){.size = 26, .x = x, .y = y}, "Received of the harbour office, 14 crates", NULL);
    ocrprep_engine *engine = engine_with("upright=false");
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    double pixels = detect_by_stages(engine, ocrprep_image_view(image), page).pixels;
    assert_int_equal(ocrprep_page_region_count(page), lines);
    ocrprep_page_free(page);
    ocrprep_engine_free(engine);
    ocrprep_image_free(image);
    return pixels;
}

static void a_huge_page_is_not_searched_over_and_over(void **state)
{
    (void)state;
    double scale = 14.0 / 26; /* which makes its text 14 pixels high */
    assert_true(pixels_seen_of_full_page(5230, 7397) < 1.2 * 5230 * 7397 * scale * scale);
}

static void tiles_leave_no_seam(void **state)
{
    (void)state;
    enum { WIDTH = 5003, HEIGHT = 61 };
    ocrprep_input input = {canvas_new(WIDTH, HEIGHT, 1)};
    for (int x = 10; x < WIDTH; x += 290)
        canvas_text(input.image, (pen){.size = 22, .x = x, .y = 38}, "Across every seam we go", NULL);
    ocrprep_engine *engine = engine_with("");
    ocrprep_maps *tiled;
    assert_ok(ocrprep_run_detector(engine, &input, &tiled, &test_error));
    static int8_t whole[WIDTH * HEIGHT];
    builtin_maps planes = {.lines = whole, .stride = WIDTH};
    assert_ok(builtin_detect(engine->builtin, NULL, ocrprep_image_view(input.image), &planes, &test_error));

    int worst = 0, text = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        worst = abs(whole[i] - tiled->text.logits[i]) > worst ? abs(whole[i] - tiled->text.logits[i]) : worst;
        text += whole[i] > 0;
    }
    assert_in_range(worst, 0, 4); /* sixteenths of a logit: a tile rounds other groups of values to 8 bits together */
    assert_true(text > 3 * WIDTH);
    ocrprep_maps_free(tiled);
    ocrprep_engine_free(engine);
    ocrprep_image_free(input.image);
}

static void wrong_images_are_refused(void **state)
{
    (void)state;
    ocrprep_engine *engine = engine_with("");
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    uint8_t pixels[16] = {0};
    assert_fails(ocrprep_detect(engine, (ocrprep_view){pixels, 2, 2, 4, 8}, page, &test_error), OCRPREP_BAD_ARGUMENT,
                 "channels");
    assert_fails(ocrprep_detect(engine, (ocrprep_view){pixels, 4, 2, 1, 3}, page, &test_error), OCRPREP_BAD_ARGUMENT,
                 "stride");
    ocrprep_page_free(page);
    ocrprep_engine_free(engine);
}

static void cropping_gives_each_region_an_image_or_a_reason(void **state)
{
    (void)state;
    ocrprep_engine *engine = engine_with("");
    ocrprep_image *image = canvas_new(200, 100, 3);
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    assert_ok(ocrprep_page_add(page, (ocrprep_point[]){{10, 20}, {130, 20}, {130, 50}, {10, 50}}, &test_error));
    assert_ok(ocrprep_page_add(page, (ocrprep_point[]){{300, 20}, {400, 20}, {400, 50}, {300, 50}}, &test_error));
    const ocrprep_region *inside = ocrprep_page_region(page, 0), *outside = ocrprep_page_region(page, 1);
    assert_null(ocrprep_region_image(inside));
    assert_ok(ocrprep_crop(engine, ocrprep_image_view(image), page, &test_error));
    ocrprep_view crop = ocrprep_image_view(ocrprep_region_image(inside));
    assert_true(crop.width == 120 && crop.height == 30);
    assert_null(ocrprep_region_image(outside));
    assert_string_equal(ocrprep_region_skipped(outside), "cannot be cut");
    assert_fails(ocrprep_recognize(engine, ocrprep_image_view(image), page, &test_error), OCRPREP_BAD_ARGUMENT,
                 "no recogniser");
    ocrprep_page_free(page);
    ocrprep_image_free(image);
    ocrprep_engine_free(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_give_the_chains_result),
        cmocka_unit_test(a_score_map_can_be_read_and_given_back),
        cmocka_unit_test(a_callers_map_covers_the_input),
        cmocka_unit_test(a_huge_page_is_not_searched_over_and_over),
        cmocka_unit_test(tiles_leave_no_seam),
        cmocka_unit_test(cropping_gives_each_region_an_image_or_a_reason),
        cmocka_unit_test(wrong_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
