/* Every vector image kernel against its scalar definition, on each tail length, in buffers with no room to spare. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "image/resize_axis.h"
#include "kernels/image.h"
#include "operators/mnn/frame.h"
#include "support/test.h"

enum { LONGEST = 130 }; /* past two of the widest vectors */

static const image_kernels *scalar, *vector;
static uint64_t seed = 1;

/* Half of the buffers hold only 0 and 255, where sums are most likely to overflow. */
static uint8_t *noise(size_t size)
{
    uint8_t *bytes = alloc_array(size, 1);
    random_bytes(&seed, bytes, size);
    const bool extreme = random_int(&seed, 0, 1);
    for (size_t i = 0; extreme && i < size; i++)
        bytes[i] = bytes[i] & 1 ? 255 : 0;
    return bytes;
}

typedef struct outputs {
    void *wanted, *got;
    size_t size;
} outputs;

static outputs outputs_of(size_t size)
{
    return (outputs){alloc_zeroed(size, 1), alloc_zeroed(size, 1), size};
}

static void expect_same(outputs out, const char *kernel, int count, int channels)
{
    if (memcmp(out.wanted, out.got, out.size) != 0)
        fail_msg("%s differs on %d pixels of %d channels", kernel, count, channels);
    free(out.wanted);
    free(out.got);
}

static void check_row_filter(axis_rule rule, int source_width, int width, int channels)
{
    resize_axis axis;
    row_filter filter;
    assert_true(resize_axis_init(&axis, rule, source_width, width, (double)width / source_width));
    assert_true(resize_axis_row_filter(&axis, channels, &filter));
    uint8_t *upper = noise((size_t)source_width * channels), *lower = noise((size_t)source_width * channels);
    const size_t samples = (size_t)width * channels;
    if (rule == AXIS_NEAREST) {
        const outputs out = outputs_of(samples);
        scalar->pick_row(&filter, upper, out.wanted);
        vector->pick_row(&filter, upper, out.got);
        expect_same(out, "pick_row", width, channels);
    } else {
        const uint8_t *const rows[2] = {upper, lower};
        const size_t size = (samples + SUMS_SLACK) * sizeof(int16_t);
        outputs out[2] = {outputs_of(size), outputs_of(size)};
        scalar->filter_rows(&filter, rows, (int16_t *[]){out[0].wanted, out[1].wanted}, 0);
        vector->filter_rows(&filter, rows, (int16_t *[]){out[0].got, out[1].got}, 0);
        for (int r = 0; r < 2; r++) {
            out[r].size = samples * sizeof(int16_t);
            expect_same(out[r], "filter_rows", width, channels);
        }
    }
    free(upper);
    free(lower);
    row_filter_free(&filter);
    resize_axis_free(&axis);
}

static void row_filters(void **state)
{
    (void)state;
    static const double steps[] = {0.3, 1.1, 2, 2.7, 3.5, 5.2, 9, 19};
    for (axis_rule rule = AXIS_NEAREST; rule <= AXIS_TRIANGLE; rule++)
        for (int channels = 1; channels <= 4; channels++)
            for (int width = 1; width <= LONGEST; width += width < 70 ? 1 : 5)
                for (size_t i = rule == AXIS_AREA; i < COUNT_OF(steps); i++)
                    check_row_filter(rule, (int)ceil(width * steps[i]), width, channels);
}

static void check_blend(axis_rule rule, int source_height, int count)
{
    resize_axis axis;
    assert_true(resize_axis_init(&axis, rule, source_height, 10, 10.0 / source_height));
    const bool linear = axis_is_linear(rule);
    int16_t weights[16], *rows[16];
    resize_axis_fixed(&axis, random_int(&seed, 0, 9), weights);
    for (int t = 0; t < axis.taps; t++) {
        rows[t] = alloc_array(count, sizeof(int16_t));
        for (int i = 0; i < count; i++)
            rows[t][i] = linear ? random_int(&seed, 0, 255 * 128) : random_int(&seed, -3100, 19400);
    }
    const outputs out = outputs_of(count);
    (linear ? scalar->blend_linear : scalar->blend_taps)((const int16_t *const *)rows, weights, axis.taps, out.wanted,
                                                         count);
    (linear ? vector->blend_linear : vector->blend_taps)((const int16_t *const *)rows, weights, axis.taps, out.got,
                                                         count);
    expect_same(out, linear ? "blend_linear" : "blend_taps", count, 1);
    for (int t = 0; t < axis.taps; t++)
        free(rows[t]);
    resize_axis_free(&axis);
}

static void blends(void **state)
{
    (void)state;
    for (int count = 1; count <= LONGEST; count++)
        for (axis_rule rule = AXIS_LINEAR; rule <= AXIS_AREA; rule++)
            for (int source_height = 13; source_height < 100; source_height += 11)
                check_blend(rule, source_height, count);
}

static float *float_noise(size_t count)
{
    float *values = alloc_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_int(&seed, -100000, 100000) / 997;
    return values;
}

static void check_float_filter(int taps, int longest_step, int width, int channels)
{
    int32_t first[LONGEST] = {0};
    for (int x = 1; x < width; x++)
        first[x] = first[x - 1] + random_int(&seed, 0, longest_step);
    float *row = float_noise((size_t)(first[width - 1] + taps) * channels + FLOATS_SLACK);
    float *weights = float_noise((size_t)taps * width);
    const float_filter filter = {width, channels, taps, first, weights};
    const outputs out = outputs_of(sizeof(float) * width * channels);
    scalar->filter_floats(&filter, row, out.wanted, 0);
    vector->filter_floats(&filter, row, out.got, 0);
    expect_same(out, "filter_floats", width, channels);
    free(row);
    free(weights);
}

static void check_float_blend(int taps, int count)
{
    float *rows[8], *weights = float_noise(taps);
    for (int t = 0; t < taps; t++)
        rows[t] = float_noise(count);
    const outputs out = outputs_of(sizeof(float) * count);
    scalar->blend_floats((const float *const *)rows, weights, taps, out.wanted, 0, count);
    vector->blend_floats((const float *const *)rows, weights, taps, out.got, 0, count);
    expect_same(out, "blend_floats", count, 1);
    for (int t = 0; t < taps; t++)
        free(rows[t]);
    free(weights);
}

static void float_rows(void **state)
{
    (void)state;
    for (int taps = 2; taps <= 8; taps += 2) {
        for (int width = 1; width <= LONGEST; width++) {
            check_float_blend(taps, width);
            for (int channels = 1; channels <= 4; channels++)
                for (int longest_step = 1; longest_step <= 3; longest_step++)
                    check_float_filter(taps, longest_step, width, channels);
        }
    }
}

static void halving(void **state)
{
    (void)state;
    for (int channels = 1; channels <= 4; channels++) {
        for (int count = 1; count <= LONGEST; count++) {
            const outputs out = outputs_of((size_t)count * channels);
            uint8_t *upper = noise(2 * out.size), *lower = noise(2 * out.size);
            scalar->halve_rows(upper, lower, channels, count, out.wanted);
            vector->halve_rows(upper, lower, channels, count, out.got);
            expect_same(out, "halve_rows", count, channels);
            free(upper);
            free(lower);
        }
    }
}

static void check_normalize(const uint8_t *pixels, int channels, int count, int out_channels, size_t plane_stride)
{
    normalize_rule rule = {out_channels};
    for (int c = 0; c < out_channels; c++) {
        rule.from[c] = random_int(&seed, 0, channels - 1);
        rule.mean[c] = (float)random_real(&seed, 0, 255);
        rule.alpha[c] = (float)random_real(&seed, -1, 1);
        rule.beta[c] = (float)random_real(&seed, -3, 3);
    }
    const outputs out = outputs_of(sizeof(float) * count * out_channels);
    scalar->normalize(&rule, pixels, channels, count, out.wanted, plane_stride);
    vector->normalize(&rule, pixels, channels, count, out.got, plane_stride);
    expect_same(out, "normalize", count, channels);
}

static void check_reorder(const uint8_t *pixels, int channels, int count, int out_channels)
{
    int from[4];
    for (int c = 0; c < 4; c++)
        from[c] = random_int(&seed, CHANNEL_OPAQUE, channels - 1);
    const outputs out = outputs_of((size_t)count * out_channels);
    scalar->reorder(from, pixels, channels, count, out.wanted, out_channels);
    vector->reorder(from, pixels, channels, count, out.got, out_channels);
    expect_same(out, "reorder", count, channels);
}

static void colours_and_floats(void **state)
{
    (void)state;
    const grey_rule grey = {{9798, 19235, 3735}, 1 << 14};
    for (int channels = 1; channels <= 4; channels++) {
        for (int count = 1; count <= LONGEST; count++) {
            uint8_t *pixels = noise((size_t)count * channels);
            for (int out_channels = 1; out_channels <= 4; out_channels++) {
                check_reorder(pixels, channels, count, out_channels);
                check_normalize(pixels, channels, count, out_channels, 0);
                check_normalize(pixels, channels, count, out_channels, count);
            }
            if (channels >= 3) {
                const outputs out = outputs_of(count);
                scalar->to_grey(&grey, pixels, channels, count, out.wanted);
                vector->to_grey(&grey, pixels, channels, count, out.got);
                expect_same(out, "to_grey", count, channels);
            }
            free(pixels);
        }
    }
}

static uint8_t *random_frame(int width, int height, yuv_planes *planes)
{
    const ocrprep_pixel_format format = random_int(&seed, OCRPREP_PIXEL_NV21, OCRPREP_PIXEL_I420);
    const size_t size = ocrprep_frame_size(format, width, height, 0);
    uint8_t *bytes = noise(size);
    assert_ok(frame_check(&(ocrprep_frame){bytes, size, width, height}, format, planes, &test_error));
    return bytes;
}

static void frame_rows(void **state)
{
    (void)state;
    for (int round = 0; round < 12 * LONGEST; round++) {
        const int count = 1 + round / 12, x = round % 2;
        const yuv_rule rule = round / 2 % 2 ? YUV_MNN : YUV_VIDEO_RANGE;
        yuv_planes planes;
        uint8_t *bytes = random_frame(x + count, 3, &planes);
        const outputs out = outputs_of((size_t)count * 3);
        scalar->yuv_row(&rule, &planes, x, 2, count, out.wanted);
        vector->yuv_row(&rule, &planes, x, 2, count, out.got);
        expect_same(out, "yuv_row", count, 3);
        free(bytes);
    }
}

static void positions(void **state)
{
    (void)state;
    for (int count = 1; count <= LONGEST; count++) {
        /* The perspective's depth passes through 0 at pixel 8. */
        const projected_row row = {{-3.3F, 0, count % 2 ? 1 : -0.5F},
                                   {0.7F, count % 3 * 0.21F, count % 2 ? 0 : 0.0625F}};
        float xs[2][LONGEST + POSITIONS_SLACK], ys[2][LONGEST + POSITIONS_SLACK];
        uint8_t moved[2][LONGEST + POSITIONS_SLACK];
        for (int i = 0; i < 2; i++) {
            (i ? vector : scalar)->project(&row, 3, count, xs[i], ys[i]);
            (i ? vector : scalar)->confine(xs[i], ys[i], count, 30, 12, moved[i]);
        }
        assert_memory_equal(xs[0], xs[1], count * sizeof(float));
        assert_memory_equal(ys[0], ys[1], count * sizeof(float));
        assert_memory_equal(moved[0], moved[1], count);
    }
}

/* Along a line that may leave the image: level or slanted, often on halves, and now and then at no place at all. */
static void random_path(const sampler *source, float *x, float *y, int count)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e9F, -3e9F};
    const double step_x = random_int(&seed, -4, 8) / 4.0,
                 step_y = random_int(&seed, 0, 2) * random_real(&seed, -0.25, 0.25);
    const double end_x = random_int(&seed, -8, 2 * source->width + 8) / 2.0,
                 end_y = random_int(&seed, -12, 4 * source->height + 12) / 4.0;
    for (int i = 0; i < count; i++) {
        x[i] = (float)(end_x - (count - i) * step_x);
        y[i] = (float)(end_y - (count - i) * step_y);
    }
    if (random_int(&seed, 0, 9) == 0)
        (random_int(&seed, 0, 1) ? x : y)[random_int(&seed, 0, count - 1)] = wild[random_int(&seed, 0, 4)];
}

static void check_sampler(int taps, int channels, bool is_frame, int count)
{
    sampler source = {.channels = channels, .taps = taps, .cubic_a = OPENCV_CUBIC, .fill = {9, 99, 199, 255}};
    source.width = random_int(&seed, 1, 160);
    source.height = random_int(&seed, 1, 20);
    source.stride = (size_t)source.width * channels;
    source.border = random_int(&seed, BORDER_CONSTANT, BORDER_REFLECT_101);
    source.ties_up = random_int(&seed, 0, 1);
    yuv_planes planes;
    uint8_t *bytes =
        is_frame ? random_frame(source.width, source.height, &planes) : noise(source.stride * source.height);
    source.pixels = bytes;
    source.yuv = is_frame ? &planes : NULL;

    float *x = alloc_array(count, sizeof *x), *y = alloc_array(count, sizeof *y);
    for (int path = 0; path < 8; path++) {
        random_path(&source, x, y, count);
        const outputs out = outputs_of((size_t)count * channels);
        scalar->sample(&source, x, y, count, out.wanted);
        vector->sample(&source, x, y, count, out.got);
        expect_same(out, is_frame ? "sample of a frame" : "sample", count, channels);
    }
    free(x);
    free(y);
    free(bytes);
}

static void samplers(void **state)
{
    (void)state;
    for (int taps = 1; taps <= 4; taps *= 2) {
        for (int round = 0; round < 300; round++) {
            const int count = round < 290 ? 1 + round % LONGEST : round;
            for (int channels = 1; channels <= 4; channels++)
                check_sampler(taps, channels, false, count);
            check_sampler(taps, 3, true, count);
        }
    }
}

int main(void)
{
    scalar = image_kernels_for(CPU_SCALAR);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(row_filters),        cmocka_unit_test(blends),     cmocka_unit_test(halving),
        cmocka_unit_test(colours_and_floats), cmocka_unit_test(frame_rows), cmocka_unit_test(positions),
        cmocka_unit_test(samplers),           cmocka_unit_test(float_rows),
    };
    int failures = 0;
    for (cpu_level level = CPU_SCALAR + 1; level < CPU_LEVEL_COUNT; level++) {
        if (!cpu_supports(level))
            continue;
        vector = image_kernels_for(level);
        puts(cpu_level_name(level));
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return vector ? failures > 0 : SKIP_STATUS;
}
