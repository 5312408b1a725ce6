/* The steps' size rules, the way back to the input, and the detection pre-handle. */
#include <math.h>

#include "pipeline/run.h"
#include "support/canvas.h"
#include "support/pipelines.h"

static ocrprep_pipeline *parse_steps(const char *steps)
{
    char *text = text_format("steps: [%s]", steps);
    ocrprep_pipeline *pipeline = parse(text);
    free(text);
    return pipeline;
}

static void size_rules(void **state)
{
    (void)state;
    static const struct {
        const char *step;
        int from[2], to[2];
    } cases[] = {
        {"resize: {width: 9, height: 9, scale_w: 1, scale_h: 1}", {5, 7}, {5, 7}},
        {"resize: {scale_w: 0.5, scale_h: 0.5}", {5, 7}, {2, 4}},
        {"resize_by_short: 2", {4, 5}, {2, 2}},
        {"resize_by_short: {target_size: 2, use_scale: false}", {4, 5}, {2, 3}},
        {"resize_by_short: {target_size: 2, use_scale: false, ties_to_even: true}", {4, 5}, {2, 2}},
        {"resize_by_short: {target_size: 100, max_hw: [300, 120]}", {40, 20}, {120, 60}},
        {"resize_by_long: {max_size: 50}", {40, 20}, {40, 20}},
        {"limit_short: {min_short: 10, max_short: 30}", {40, 20}, {40, 20}}, /* ultra-infer fails here */
        {"limit_by_stride", {64, 70}, {64, 64}},                             /* and leaves this alone */
        {"limit_by_stride", {5, 31}, {32, 32}},
        {"pad_to_size: {width: -1, height: 2}", {5, 7}, {5, 7}},
        {"det_resize", {1920, 1080}, {960, 544}},
        {"det_resize", {720, 752}, {704, 768}},
        {"det_resize", {80, 5}, {64, 32}},
        {"det_resize: {limit_side_len: 64, limit_type: min}", {40, 10}, {64, 64}},
        {"det_resize: {limit_side_len: 64, limit_type: min, variant: rapidocr}", {40, 10}, {256, 64}},
        {"det_resize: {limit_side_len: 736, limit_type: min, max_side_limit: 4000}", {5000, 500}, {4000, 384}},
        {"det_resize: {limit_side_len: 640, limit_type: resize_long}", {100, 50}, {640, 320}},
        {"det_resize: {resize_long: 960}", {1920, 1080}, {1024, 640}},
        {"det_resize: {image_shape: [100, 50]}", {300, 200}, {50, 100}},
        {"det_resize: {image_shape: [100, 50], keep_ratio: true}", {300, 200}, {160, 100}},
        {"det_resize: {stepped_limit: true, limit_side_len: 32}", {1400, 960}, {1408, 960}},
        {"det_resize: {stepped_limit: true}", {4000, 1280}, {1984, 640}},
        {"rapidocr_page", {800, 40}, {800, 200}},
        {"ascend_square", {1920, 1080}, {1920, 1920}},
        {"rec_resize", {100, 31}, {155, 48}},
        {"rec_resize", {9000, 30}, {3200, 48}},
        {"letterbox: {width: 64, height: 32}", {9000, 3}, {64, 32}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ocrprep_pipeline *pipeline = parse_steps(cases[i].step);
        plan work;
        assert_ok(pipeline_begin_plan(pipeline, cases[i].from[0], cases[i].from[1], &work, &test_error));
        assert_ok(pipeline_lower(pipeline, &pipeline->steps, &work, &test_error));
        plan_shape result = plan_result(&work);
        if (shape_width(&result) != cases[i].to[0] || shape_height(&result) != cases[i].to[1])
            fail_msg("%s gives %d x %d", cases[i].step, shape_width(&result), shape_height(&result));
        plan_free(&work);
        ocrprep_pipeline_free(pipeline);
    }
}

static ocrprep_point centre_of_ink(ocrprep_view view)
{
    double ink = 0, x_sum = 0, y_sum = 0;
    for (int y = 0; y < view.height; y++) {
        for (int x = 0; x < view.width; x++) {
            int dark = 255 - view_row(view, y)[x * view.channels];
            ink += dark;
            x_sum += dark * (x + 0.5);
            y_sum += dark * (y + 0.5);
        }
    }
    return (ocrprep_point){x_sum / ink, y_sum / ink};
}

static void a_mark_maps_back_to_its_place(void **state)
{
    (void)state;
    static const char *const chains[] = {
        "resize: {width: 333, height: 171}",
        "resize: {scale_w: 1.37, scale_h: 2.11}, center_crop: {width: 250, height: 190}",
        "pad: {left: 7, top: 30, value: 255}, resize_by_long: 500, crop: {offset_w: 9, width: 480, height: 300}",
        "letterbox: {width: 300, height: 400, value: 255}, normalize: {mean: 0, std: 1}, hwc_to_chw",
        ("normalize: {mean: 0.5, std: 0.5}, pad: {left: 3, value: 1}, "
         "warp_affine: {matrix: [1.6, 0.4, 5, -0.5, 1.5, 90], width: 400, height: 300, border_value: 1}"),
    };
    ocrprep_image *page = canvas_new(201, 103, 1);
    canvas_box(page, 160, 70, 10, 8, (const uint8_t[3]){0});
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        ocrprep_pipeline *pipeline = parse_steps(chains[i]);
        ocrprep_image *seen;
        pipeline_map map;
        assert_ok(pipeline_detector_image(pipeline, ocrprep_image_view(page), NULL, &seen, &map, &test_error));
        assert_int_equal(seen->channels, 1);
        ocrprep_point mark = centre_of_ink(ocrprep_image_view(seen)), back = pipeline_map_point(&map, mark);
        /* Resampling moves the centre a little; half a pixel lost anywhere moves it by 0.2 or more. */
        if (hypot(back.x - 165, back.y - 74) > 0.1)
            fail_msg("%s maps the mark to (%g, %g)", chains[i], back.x, back.y);
        assert_ok(ocrprep_pipeline_map_back(pipeline, 201, 103, &mark, 1, &test_error));
        assert_true(mark.x == back.x && mark.y == back.y);
        ocrprep_image_free(seen);
        ocrprep_pipeline_free(pipeline);
    }
    ocrprep_image_free(page);
}

static void a_prepared_page_gives_what_all_steps_give(void **state)
{
    (void)state;
    ocrprep_pipeline *pipeline =
        parse("{input: bgr, steps: [rapidocr_page, det_resize, normalize: {mean: [1, 2, 3], std: 1}, batch_axis]}");
    uint64_t seed = 3;
    ocrprep_image *flat = noise_image(&seed, 400, 40, 3), *prepared;
    ocrprep_view view = ocrprep_image_view(flat);
    pipeline_map map;
    assert_ok(pipeline_prepare_page(pipeline, view_part(view, 0, 0, 99, 40), NULL, &prepared, &map, &test_error));
    assert_null(prepared);
    assert_ok(pipeline_prepare_page(pipeline, view, NULL, &prepared, &map, &test_error));
    assert_int_equal(prepared->height, 100);
    assert_true(pipeline_map_point(&map, (ocrprep_point){0, 30}).y == 0);

    ocrprep_tensor *in_parts, *at_once;
    assert_ok(pipeline_detector_tensor(pipeline, ocrprep_image_view(prepared), NULL, &in_parts, &map, &test_error));
    assert_fails(ocrprep_pipeline_run(pipeline, view, 8, &at_once, &test_error), OCRPREP_BAD_ARGUMENT, "flags 0x8");
    assert_ok(ocrprep_pipeline_run(pipeline, view, 0, &at_once, &test_error));
    assert_true(same_tensor(in_parts, at_once));
    ocrprep_tensor_free(in_parts);
    ocrprep_tensor_free(at_once);
    ocrprep_image_free(prepared);
    ocrprep_image_free(flat);
    ocrprep_pipeline_free(pipeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_rules),
        cmocka_unit_test(a_mark_maps_back_to_its_place),
        cmocka_unit_test(a_prepared_page_gives_what_all_steps_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
