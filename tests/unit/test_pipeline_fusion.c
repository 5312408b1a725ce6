/* Fusion: the faults of ultra-infer's passes, and that fused and unfused pipelines give the same bits. */
#include "pipeline/fuse.h"
#include "pipeline/run.h"
#include "support/pipelines.h"

#define NORMALIZE "normalize: {mean: [0.1, 0.2, 0.3], std: [0.5, 0.6, 0.7]}"
#define VALUES "{mean: [0.1, 0.2, 0.3], std: [0.5, 0.6, 0.7]"
#define SWAPPED VALUES ", swap_rb: true}"
#define PLAIN VALUES "}"

/* False if both ways refuse the image. */
static bool check_same_bits(const char *text, ocrprep_view view, unsigned flags)
{
    ocrprep_pipeline *pipeline = parse(text);
    ocrprep_tensor *fused, *unfused;
    ocrprep_status status = ocrprep_pipeline_run(pipeline, view, flags, &fused, NULL);
    assert_int_equal(ocrprep_pipeline_run(pipeline, view, flags | OCRPREP_RUN_NO_FUSE, &unfused, NULL), status);
    if (status == OCRPREP_OK && !same_tensor(fused, unfused))
        fail_msg("%d x %d x %d, flags %u:\n%s", view.width, view.height, view.channels, flags, text);
    ocrprep_tensor_free(fused);
    ocrprep_tensor_free(unfused);
    ocrprep_pipeline_free(pipeline);
    return status == OCRPREP_OK;
}

/* Also checks that a second fusion finds nothing. The caller frees the text. */
static char *fused_steps(const char *text)
{
    ocrprep_pipeline *pipeline = parse(text);
    step_list steps;
    assert_ok(pipeline_copy_steps(pipeline, 0, pipeline->steps.count, true, NULL, &steps, &test_error));
    char *described = describe_steps(&steps);
    buffer log = {0};
    fuse_steps(&steps, &log);
    assert_string_equal(buffer_text(&log), "");
    free(steps.items);
    ocrprep_pipeline_free(pipeline);
    return described;
}

static void check_fusion(const char *steps, const char *wanted)
{
    char *text = text_format("steps: [%s]", steps), *got = fused_steps(text);
    assert_string_equal(got, wanted);
    uint64_t seed = 1;
    ocrprep_image *image = noise_image(&seed, 13, 9, 3);
    assert_true(check_same_bits(text, ocrprep_image_view(image), 0));
    ocrprep_image_free(image);
    free(text);
    free(got);
}

static void permute_is_fused_in_place(void **state)
{
    (void)state;
    check_fusion(NORMALIZE ", hwc_to_chw, pad_to_size: {width: 20, height: 10}",
                 "normalize_and_permute: " PLAIN "; pad_to_size: {width: 20, height: 10}");
}

static void permute_need_not_be_last(void **state)
{
    (void)state;
    check_fusion(NORMALIZE ", hwc_to_chw, cast: float", "normalize_and_permute: " PLAIN);
}

static void permute_keeps_swap_rb(void **state)
{
    (void)state;
    check_fusion("normalize: " SWAPPED ", hwc_to_chw", "normalize_and_permute: " SWAPPED);
}

static void crossed_fills_change_places(void **state)
{
    (void)state;
    check_fusion("bgr_to_rgb, pad: {top: 1, value: [10, 20, 30]}, " NORMALIZE,
                 "pad: {top: 1, value: [30, 20, 10]}; normalize: " SWAPPED);
    check_fusion(
        "bgr_to_rgb, pad_to_size: {width: 15, height: 9, value: [1, 2, 3]}, "
        "stride_pad: {stride: 8, value: [4, 5, 6]}, "
        "warp_affine: {matrix: [1, 0, 2, 0, 1, 0], width: 20, height: 20, border_value: [7, 8, 9]}, " NORMALIZE,
        "pad_to_size: {width: 15, height: 9, value: [3, 2, 1]}; stride_pad: {stride: 8, value: [6, 5, 4]}; "
        "warp_affine: {matrix: [1, 0, 2, 0, 1, 0], width: 20, height: 20, border_value: [9, 8, 7]}; "
        "normalize: " SWAPPED);
}

static void a_later_colour_step_stays(void **state)
{
    (void)state;
    check_fusion("bgr_to_rgb, " NORMALIZE ", rgb_to_bgr", "normalize: " SWAPPED "; rgb_to_bgr");
}

static void two_colour_steps_cancel(void **state)
{
    (void)state;
    check_fusion("bgr_to_rgb, rgb_to_bgr, " NORMALIZE, "normalize: " PLAIN);
}

static void an_earlier_cast_goes_too(void **state)
{
    (void)state;
    check_fusion(NORMALIZE ", cast: float, " NORMALIZE ", cast: double",
                 "normalize: " PLAIN "; normalize: " PLAIN "; cast: {dtype: double}");
}

static void other_steps_block_the_colour_pass(void **state)
{
    (void)state;
    check_fusion("bgr_to_rgb, cast, " NORMALIZE, "bgr_to_rgb; cast; normalize: " PLAIN);
}

static void add_random_step(uint64_t *seed, buffer *text)
{
    /* Each letter after a $ stands for a number: a side, a small one, a level, a filter, a switch. */
    static const char *const forms[] = {
        "resize: {width: $s, height: $s, interp: $f, use_scale: $b}",
        "resize: {scale_w: 0.$s, scale_h: 1.$s, interp: $f}",
        "resize_by_short: {target_size: $s, interp: $f, use_scale: $b, max_hw: [150, 150]}",
        "resize_by_long: {target_size: $s, interp: $f}",
        "limit_short: {max_short: $s, interp: $f}",
        "limit_long: {min_long: $s, max_long: 120}",
        "limit_by_stride: {stride: 1$n, interp: $f}",
        "crop: {offset_w: $n, offset_h: $n, width: 1$n, height: 2$n}",
        "center_crop: {width: 2$n, height: 3$n}",
        "pad: {top: $s, bottom: $n, left: $n, right: $n, value: [$v, $v, $v]}",
        "pad: {top: $n, bottom: $s, left: $n, value: $v}",
        "pad_to_size: {width: 13$n, height: 13$n, value: [$v, $v, $v]}",
        "stride_pad: {stride: 1$n, value: [$v, $v, $v]}",
        ("warp_affine: {matrix: [0.$s, 0.$n, $n, -0.$n, 1.$n, $n], width: $s, height: $s, interp: $b, border_mode: $f, "
         "border_value: [$v, $v, $v]}"),
        "letterbox: {width: $s, height: $s, value: [$v, $v, $v]}",
        "det_resize: {limit_side_len: $s}",
        "bgr_to_rgb",
        "rgb_to_bgr",
        "rgb_to_bgr",
        "rgb_to_gray",
        "normalize: {mean: [0.$v, 0.$v, 0.$v], std: [0.$s, 0.$s, 0.$s], swap_rb: $b}",
        "normalize: {mean: [0.$v, 0.$v, 0.$v], std: 0.$s}\n- hwc_to_chw",
        "normalize: {mean: 0.$v, std: [0.$s, 0.$s, 0.$s]}\n- cast",
        "normalize_and_permute: {mean: [$v, $v, $v], std: $s, is_scale: false, swap_rb: $b}",
        "convert: {alpha: [0.$v, 1, -2], beta: [$n, $n, $n]}",
        "cast",
        "cast: double",
        "sigmoid",
        "threshold: $n",
        "dilate",
        "hwc_to_chw",
        "batch_axis",
        "argmax: {axis: $b}",
    };
    static const int ranges[128][2] = {
        ['s'] = {3, 120}, ['n'] = {0, 9}, ['v'] = {0, 255}, ['f'] = {0, 4}, ['b'] = {0, 1}};
    buffer_add_text(text, "- ");
    for (const char *at = forms[random_next(seed) % COUNT_OF(forms)]; *at; at++) {
        if (*at != '$') {
            buffer_add_char(text, *at);
            continue;
        }
        const int *range = ranges[(int)*++at];
        buffer_printf(text, "%d", random_int(seed, range[0], range[1]));
    }
    buffer_add_char(text, '\n');
}

/* Steps that would make the pipeline wrong are taken back. */
static char *random_pipeline(uint64_t *seed)
{
    buffer text = {0};
    buffer_printf(&text, "input: %s\nsteps:\n", random_int(seed, 0, 1) ? "rgb" : "bgr");
    for (int tries = random_int(seed, 1, 8); tries > 0; tries--) {
        size_t before = text.size;
        add_random_step(seed, &text);
        ocrprep_pipeline *pipeline;
        if (try_parse(text.data, &pipeline) != OCRPREP_OK)
            buffer_truncate(&text, before);
        ocrprep_pipeline_free(pipeline);
    }
    return text.data;
}

static void random_pipelines_give_the_same_bits(void **state)
{
    (void)state;
    enum { CASES = 2000 };
    int ran = 0;
    for (uint64_t number = 0; number < CASES; number++) {
        uint64_t seed = number;
        char *text = random_pipeline(&seed);
        int width = random_int(&seed, 1, 130), height = random_int(&seed, 1, 130);
        ocrprep_image *image = noise_image(&seed, width + 3, height, (const int[]){1, 3, 3, 4}[number % 4]);
        ocrprep_view view = view_part(ocrprep_image_view(image), 3, 0, width, height);
        ran += check_same_bits(text, view, number % 3 == 0 ? OCRPREP_RUN_BGR : 0);
        free(fused_steps(text));
        ocrprep_image_free(image);
        free(text);
    }
    assert_in_range(ran, CASES * 3 / 4, CASES);
}

static void threads_give_the_same_bits(void **state)
{
    (void)state;
    uint64_t seed = 2;
    ocrprep_image *page = noise_image(&seed, 301, 207, 3);
    ocrprep_pipeline *pipeline = parse("steps: [pad: {top: 5}, resize_by_long: 400, stride_pad: 32, " NORMALIZE "]");
    thread_pool *pool;
    assert_ok(thread_pool_new(3, &pool, &test_error));
    ocrprep_tensor *alone, *shared;
    pipeline_map map;
    assert_ok(pipeline_detector_tensor(pipeline, ocrprep_image_view(page), NULL, &alone, &map, &test_error));
    assert_ok(pipeline_detector_tensor(pipeline, ocrprep_image_view(page), pool, &shared, &map, &test_error));
    assert_true(same_tensor(alone, shared));
    thread_pool_free(pool);
    ocrprep_tensor_free(alone);
    ocrprep_tensor_free(shared);
    ocrprep_pipeline_free(pipeline);
    ocrprep_image_free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(permute_is_fused_in_place),
        cmocka_unit_test(permute_need_not_be_last),
        cmocka_unit_test(permute_keeps_swap_rb),
        cmocka_unit_test(crossed_fills_change_places),
        cmocka_unit_test(a_later_colour_step_stays),
        cmocka_unit_test(two_colour_steps_cancel),
        cmocka_unit_test(an_earlier_cast_goes_too),
        cmocka_unit_test(other_steps_block_the_colour_pass),
        cmocka_unit_test(random_pipelines_give_the_same_bits),
        cmocka_unit_test(threads_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
