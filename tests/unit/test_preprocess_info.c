/* PreProcessInfo: its variants, and every check. */
#include <string.h>

#include "core/image.h"
#include "ocrprep/preprocess_info.h"
#include "support/test.h"

static ocrprep_preprocess *info;
static ocrprep_tensor *made[64];
static int made_count;

static int set_up(void **state)
{
    (void)state;
    return ocrprep_preprocess_new(&info, NULL);
}

static int tear_down(void **state)
{
    (void)state;
    ocrprep_preprocess_free(info);
    while (made_count > 0)
        ocrprep_tensor_free(made[--made_count]);
    return 0;
}

static ocrprep_tensor *tensor(ocrprep_type type, int rank, const int64_t *shape)
{
    assert_ok(ocrprep_tensor_new(type, rank, shape, &made[made_count], &test_error));
    return made[made_count++];
}

#define TENSOR(type, ...) \
    tensor(OCRPREP_##type, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), (int64_t[]){__VA_ARGS__})
#define assert_refused(call, words) assert_fails(call, OCRPREP_BAD_ARGUMENT, words)

/* From NHWC to NCHW. The last inputs may be NULL. */
static ocrprep_status apply(ocrprep_tensor *output, const ocrprep_tensor *a, const ocrprep_tensor *b,
                            const ocrprep_tensor *c)
{
    const ocrprep_tensor *inputs[] = {a, b, c};
    return ocrprep_preprocess_apply(info, inputs, 1 + !!b + !!c, OCRPREP_AXES_NHWC, output, OCRPREP_AXES_NCHW,
                                    &test_error);
}

static void variants(void **state)
{
    (void)state;
    ocrprep_tensor *rgb = TENSOR(UINT8, 1, 1, 2, 3), *out = TENSOR(FLOAT32, 1, 3, 1, 2),
                   *mean = TENSOR(FLOAT32, 3, 1, 2);
    memcpy(rgb->data, (uint8_t[]){10, 20, 30, 40, 50, 60}, 6);
    assert_ok(apply(out, rgb, NULL, NULL));
    assert_memory_equal(out->data, ((float[]){10, 40, 20, 50, 30, 60}), 24);

    /* Records are in B, G, R order, and a mean value alone selects nothing. */
    ocrprep_preprocess_set_color_format(info, OCRPREP_COLOR_RGB);
    assert_ok(ocrprep_preprocess_init(info, 3, &test_error));
    assert_ok(ocrprep_preprocess_set_channel(info, 0, 6, 3, &test_error));
    assert_ok(apply(out, rgb, NULL, NULL));
    assert_memory_equal(out->data, ((float[]){10, 20, 20, 50, 10, 40}), 24);
    ocrprep_preprocess_set_variant(info, OCRPREP_MEAN_VALUE);
    assert_ok(apply(out, rgb, NULL, NULL));
    assert_memory_equal(out->data, ((float[]){8, 18, 20, 50, 10, 40}), 24);

    memcpy(mean->data, (float[]){3, 9, 1, 2, 20, -300}, 24);
    assert_ok(ocrprep_preprocess_set_mean_image(info, mean, OCRPREP_AXES_CHW, &test_error));
    memset(mean->data, 0, 24);
    assert_int_equal(ocrprep_preprocess_variant(info), OCRPREP_MEAN_IMAGE);
    assert_ok(apply(out, rgb, NULL, NULL));
    assert_memory_equal(out->data, ((float[]){9, 17, 19, 48, -10, 340}), 24);

    ocrprep_tensor *bytes = TENSOR(UINT8, 1, 1, 2, 3);
    assert_ok(ocrprep_preprocess_apply(info, (const ocrprep_tensor *[]){rgb}, 1, OCRPREP_AXES_NHWC, bytes,
                                       OCRPREP_AXES_NHWC, &test_error));
    assert_memory_equal(bytes->data, ((uint8_t[]){9, 19, 0, 17, 48, 255}), 6);

    float value, scale;
    const ocrprep_tensor *plane;
    assert_ok(ocrprep_preprocess_channel(info, 0, &value, &scale, &plane, &test_error));
    assert_true(value == 6 && scale == 3 && plane->count == 2);
    assert_ok(ocrprep_preprocess_init(info, 3, &test_error));
    assert_ok(ocrprep_preprocess_channel(info, 0, &value, &scale, &plane, &test_error));
    assert_true(value == 0 && scale == 1 && !plane);
}

static void setters_check(void **state)
{
    (void)state;
    assert_refused(ocrprep_preprocess_channel(info, 0, NULL, NULL, NULL, &test_error), "no channels");
    assert_ok(ocrprep_preprocess_init(info, 3, &test_error));
    assert_refused(ocrprep_preprocess_set_channel(info, 3, 0, 1, &test_error), "no channel 3");
    ocrprep_tensor *plane = TENSOR(FLOAT32, 2, 2), *two_planes = TENSOR(FLOAT32, 2, 2, 2);
    assert_refused(ocrprep_preprocess_set_mean_image(info, NULL, OCRPREP_AXES_HWC, &test_error), "null");
    assert_refused(ocrprep_preprocess_set_mean_image(info, plane, OCRPREP_AXES_HWC, &test_error), "CHW");
    assert_refused(ocrprep_preprocess_set_mean_image(info, plane, OCRPREP_AXES_CHW, &test_error), "rank 2");
    assert_refused(ocrprep_preprocess_set_mean_image(info, two_planes, OCRPREP_AXES_CHW, &test_error), "2 channels");
    assert_refused(ocrprep_preprocess_set_channel_mean_image(info, 9, NULL, &test_error), "null");
    assert_refused(ocrprep_preprocess_set_channel_mean_image(info, 9, two_planes, &test_error), "rank 3");
    assert_refused(ocrprep_preprocess_set_channel_mean_image(info, 9, plane, &test_error), "no channel 9");
    assert_int_equal(ocrprep_preprocess_variant(info), OCRPREP_MEAN_NONE);
}

static void means_are_checked(void **state)
{
    (void)state;
    ocrprep_tensor *in = TENSOR(UINT8, 1, 2, 4, 1), *out = TENSOR(FLOAT32, 1, 1, 2, 4);
    assert_ok(ocrprep_preprocess_init(info, 3, &test_error));
    assert_refused(apply(out, in, NULL, NULL), "3 channel records for 1");
    assert_ok(ocrprep_preprocess_init(info, 1, &test_error));
    ocrprep_preprocess_set_variant(info, 7);
    assert_refused(apply(out, in, NULL, NULL), "7 is not a mean variant");
    ocrprep_preprocess_set_variant(info, OCRPREP_MEAN_IMAGE);
    assert_refused(apply(out, in, NULL, NULL), "no mean image");
    assert_ok(ocrprep_preprocess_set_channel_mean_image(info, 0, TENSOR(UINT8, 2, 4), &test_error));
    assert_refused(apply(out, in, NULL, NULL), "not float32");
    assert_ok(ocrprep_preprocess_set_channel_mean_image(info, 0, TENSOR(FLOAT32, 4, 2), &test_error));
    assert_refused(apply(out, in, NULL, NULL), "is 2 x 4, but the output is 4 x 2");
    assert_ok(ocrprep_preprocess_set_channel(info, 0, 0, 0, &test_error));
    assert_refused(apply(out, in, NULL, NULL), "stdScale is 0");
}

static void tensors_are_checked(void **state)
{
    (void)state;
    ocrprep_tensor *out = TENSOR(FLOAT32, 1, 3, 2, 4), *grey = TENSOR(UINT8, 1, 2, 4, 1);
    assert_refused(apply(out, TENSOR(UINT8, 2, 4, 3), NULL, NULL), "4 dimensions");
    assert_refused(apply(out, TENSOR(UINT8, 1, 0, 4, 3), NULL, NULL), "dimension 1 of the input is 0");
    assert_refused(apply(out, TENSOR(UINT8, 2, 2, 4, 3), NULL, NULL), "batch is 2");
    assert_refused(apply(out, grey, NULL, NULL), "no colour conversion");
    assert_refused(apply(out, TENSOR(INT16, 1, 2, 4, 3), NULL, NULL), "int16");
    assert_refused(apply(out, TENSOR(UINT8, 1, 4, 4, 3), NULL, NULL), "NO_RESIZE");
    ocrprep_preprocess_set_color_format(info, OCRPREP_COLOR_BGR);
    assert_refused(apply(out, grey, NULL, NULL), "BGR input has 3 channels, not 1");
    assert_refused(apply(TENSOR(FLOAT32, 1, 1, 2, 4), TENSOR(UINT8, 1, 2, 4, 3), NULL, NULL), "becomes BGR");
    ocrprep_preprocess_set_color_format(info, OCRPREP_COLOR_RGBX);
    assert_refused(apply(out, grey, NULL, NULL), "4 channels, not 1");
    assert_refused(ocrprep_preprocess_apply(info, (const ocrprep_tensor *[]){TENSOR(UINT8, 1, 4, 2, 4)}, 1,
                                            OCRPREP_AXES_NCHW, out, OCRPREP_AXES_NCHW, &test_error),
                   "must be NHWC");
}

static void frames_are_checked(void **state)
{
    (void)state;
    ocrprep_tensor *out = TENSOR(FLOAT32, 1, 3, 2, 4), *luma = TENSOR(UINT8, 1, 2, 4, 1);
    ocrprep_tensor *pairs = TENSOR(UINT8, 1, 1, 2, 2), *chroma = TENSOR(UINT8, 1, 1, 2, 1);
    ocrprep_preprocess_set_color_format(info, OCRPREP_COLOR_NV12);
    assert_ok(apply(out, luma, pairs, NULL));
    assert_refused(apply(out, luma, NULL, NULL), "takes 2 input tensors");
    assert_refused(apply(out, luma, chroma, NULL), "C = 2");
    assert_refused(apply(out, luma, TENSOR(FLOAT32, 1, 1, 2, 2), NULL), "must be uint8");
    assert_refused(apply(out, TENSOR(UINT8, 1, 2, 5, 1), pairs, NULL), "5 x 2 is not twice");
    assert_refused(apply(TENSOR(FLOAT32, 2, 3, 2, 4), TENSOR(UINT8, 2, 2, 4, 1), pairs, NULL), "batch of 1");
    ocrprep_preprocess_set_color_format(info, OCRPREP_COLOR_I420);
    assert_ok(apply(out, luma, chroma, chroma));
    assert_refused(apply(out, luma, chroma, TENSOR(UINT8, 1, 1, 1, 1)), "not twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(variants, set_up, tear_down),
        cmocka_unit_test_setup_teardown(setters_check, set_up, tear_down),
        cmocka_unit_test_setup_teardown(means_are_checked, set_up, tear_down),
        cmocka_unit_test_setup_teardown(tensors_are_checked, set_up, tear_down),
        cmocka_unit_test_setup_teardown(frames_are_checked, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
