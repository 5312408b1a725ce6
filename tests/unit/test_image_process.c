/* ImageProcess: its matrices, its buffers, and each place where it departs from MNN on purpose. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "ocrprep/image_process.h"
#include "support/test.h"

static uint64_t seed = 3;

static ocrprep_image_process_options options_for(ocrprep_pixel_format from, ocrprep_pixel_format to)
{
    ocrprep_image_process_options options;
    ocrprep_image_process_options_init(&options, sizeof options);
    options.source_format = from;
    options.dest_format = to;
    return options;
}

static ocrprep_frame frame_of(const void *data, size_t size, int width, int height)
{
    return (ocrprep_frame){data, size, width, height};
}

static ocrprep_surface bytes_at(void *data, size_t size, int width, int height)
{
    return (ocrprep_surface){data, size, width, height, .type = OCRPREP_UINT8};
}

static void expect_maps(ocrprep_matrix matrix, ocrprep_point from, ocrprep_point to)
{
    const float *m = matrix.m, q = m[6] * from.x + m[7] * from.y + m[8];
    assert_true(fabsf((m[0] * from.x + m[1] * from.y + m[2]) / q - to.x) < 1e-3F);
    assert_true(fabsf((m[3] * from.x + m[4] * from.y + m[5]) / q - to.y) < 1e-3F);
}

static void matrices(void **state)
{
    (void)state;
    const ocrprep_point centre = {10, 20}, right = {13, 20};
    const ocrprep_matrix turn = ocrprep_matrix_rotate(90, centre), stretch = ocrprep_matrix_scale(2, 3, centre);
    expect_maps(turn, right, (ocrprep_point){10, 23});
    expect_maps(ocrprep_matrix_then(turn, stretch), right, (ocrprep_point){10, 29});
    expect_maps(ocrprep_matrix_resize(100, 30, 50, 10), (ocrprep_point){0, 0}, (ocrprep_point){0.5F, 1});

    const ocrprep_point from[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}}, to[] = {{5, 5}, {5, 25}, {-9, 22}, {-20, 1}};
    ocrprep_matrix matrix, inverse;
    for (int count = 1; count <= 4; count++) {
        assert_ok(ocrprep_matrix_from_points(from, to, count, &matrix, &test_error));
        assert_ok(ocrprep_matrix_invert(matrix, &inverse, &test_error));
        for (int i = 0; i < count; i++) {
            expect_maps(matrix, from[i], to[i]);
            expect_maps(inverse, to[i], from[i]);
        }
        if (count == 2)
            expect_maps(matrix, from[3], (ocrprep_point){-15, 5});
    }
    assert_fails(ocrprep_matrix_from_points(from, to, 5, &matrix, &test_error), OCRPREP_BAD_ARGUMENT, "not 5");
    assert_fails(ocrprep_matrix_from_points(from, (ocrprep_point[]){{0, 0}, {1, 1}, {2, 2}}, 3, &matrix, &test_error),
                 OCRPREP_BAD_ARGUMENT, "on a line");
    assert_fails(ocrprep_matrix_invert(ocrprep_matrix_scale(0, 1, centre), &inverse, &test_error), OCRPREP_BAD_ARGUMENT,
                 "no inverse");
}

static void wrap_modes(void **state)
{
    (void)state;
    static const char *const wanted[] = {"aaaaabccccc", "....abc....", "cabcabcabca"};
    ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_GRAY, OCRPREP_PIXEL_GRAY);
    options.matrix = ocrprep_matrix_translate(-4, 0);
    options.padding = '.';
    char got[12] = "";
    for (options.wrap = 0; options.wrap <= OCRPREP_WRAP_REPEAT; options.wrap++) {
        for (options.filter = 0; options.filter <= OCRPREP_BICUBIC; options.filter++) {
            assert_ok(ocrprep_image_process(&options, frame_of("abc", 3, 3, 1), bytes_at(got, 11, 11, 1), &test_error));
            assert_string_equal(got, wanted[options.wrap]);
        }
    }
    /* The depth is 0 at the third pixel, and on both sides of it the position is 1. */
    options.wrap = OCRPREP_WRAP_ZERO;
    options.filter = OCRPREP_BILINEAR;
    options.matrix = (ocrprep_matrix){{1, 0, -2, 0, 0, 0, 1, 0, -2}};
    assert_ok(ocrprep_image_process(&options, frame_of("abc", 3, 3, 1), bytes_at(got, 11, 11, 1), &test_error));
    assert_string_equal(got, "bb.bbbbbbbb");
}

static void colours(void **state)
{
    (void)state;
    static const struct {
        ocrprep_pixel_format format;
        uint8_t red[4];
    } cases[] = {
        {OCRPREP_PIXEL_BGRA, {0, 0, 255, 255}}, {OCRPREP_PIXEL_GRAY, {75}},        {OCRPREP_PIXEL_YCRCB, {76, 255, 85}},
        {OCRPREP_PIXEL_YUV, {76, 90, 255}},     {OCRPREP_PIXEL_XYZ, {105, 54, 5}}, {OCRPREP_PIXEL_HSV, {0, 255, 255}},
        {OCRPREP_PIXEL_BGR555, {0, 0x7C}},      {OCRPREP_PIXEL_BGR565, {0, 0xF8}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_RGB, cases[i].format);
        uint8_t got[4] = {0};
        assert_ok(ocrprep_image_process(&options, frame_of((uint8_t[]){255, 0, 0}, 3, 1, 1), bytes_at(got, 4, 1, 1),
                                        &test_error));
        assert_memory_equal(got, cases[i].red, 4);
    }
}

static void only_the_documented_pairs_exist(void **state)
{
    (void)state;
    static const int destinations[15] = {5, 12, 12, 5, 5, [OCRPREP_PIXEL_NV21] = 5, 5, 5};
    uint8_t source[16] = {0}, target[16];
    for (int from = 0; from < 15; from++) {
        int count = 0;
        for (int to = 0; to < 15; to++) {
            const ocrprep_image_process_options options = options_for(from, to);
            const ocrprep_status status =
                ocrprep_image_process(&options, frame_of(source, 16, 2, 2), bytes_at(target, 16, 2, 2), NULL);
            assert_true(status == OCRPREP_OK || status == OCRPREP_UNSUPPORTED);
            count += status == OCRPREP_OK;
        }
        assert_int_equal(count, destinations[from]);
    }
}

/* A frame of odd size, with gaps after its rows, whose samples depend only on their places. */
static ocrprep_frame pattern_frame(ocrprep_pixel_format format, int stride)
{
    enum { WIDTH = 37, HEIGHT = 11, CHROMA_ROWS = 6 };
    const size_t size = ocrprep_frame_size(format, WIDTH, HEIGHT, stride);
    uint8_t *data = alloc_zeroed(size, 1), *chroma = data + (size_t)stride * HEIGHT;
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const uint8_t u = x / 2 * 13 + y / 2 * 40, v = x / 2 * 29 + y / 2 * 7;
            data[y * stride + x] = x * 5 + y * 11;
            if (format == OCRPREP_PIXEL_I420) {
                chroma[y / 2 * ((stride + 1) / 2) + x / 2] = u;
                chroma[(CHROMA_ROWS + y / 2) * ((stride + 1) / 2) + x / 2] = v;
            } else {
                uint8_t *pair = chroma + y / 2 * MAX(stride, WIDTH + 1) + x / 2 * 2;
                pair[format == OCRPREP_PIXEL_NV21] = u;
                pair[format != OCRPREP_PIXEL_NV21] = v;
            }
        }
    }
    return (ocrprep_frame){data, size, WIDTH, HEIGHT, stride};
}

static void frames_agree_in_every_layout(void **state)
{
    (void)state;
    for (ocrprep_filter filter = OCRPREP_NEAREST; filter <= OCRPREP_BICUBIC; filter++) {
        uint8_t first[37 * 11 * 3], got[sizeof first];
        for (int i = 0; i < 9; i++) {
            ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_NV21 + i % 3, OCRPREP_PIXEL_BGR);
            options.filter = filter;
            options.matrix = ocrprep_matrix_rotate(4.0F * filter, (ocrprep_point){18, 5});
            const ocrprep_frame frame = pattern_frame(options.source_format, (int[]){37, 41, 48}[i / 3]);
            assert_ok(
                ocrprep_image_process(&options, frame, bytes_at(i ? got : first, sizeof got, 37, 11), &test_error));
            if (i > 0)
                assert_memory_equal(got, first, sizeof got);
            free((void *)frame.data);
        }
    }
}

static void padding_is_converted_and_normalised(void **state)
{
    (void)state;
    ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_NV12, OCRPREP_PIXEL_RGBA);
    options.matrix = ocrprep_matrix_translate(-1, 0);
    options.wrap = OCRPREP_WRAP_ZERO;
    options.padding = 50;
    options.mean[1] = 10;
    options.normal[1] = options.normal[3] = 2;
    float got[4];
    const ocrprep_surface target = {got, sizeof got, 1, 1, .type = OCRPREP_FLOAT32};
    assert_ok(ocrprep_image_process(&options, frame_of("frame!", 6, 2, 2), target, &test_error));
    assert_memory_equal(got, ((float[]){50, 80, 50, 510}), sizeof got);
}

/* Wider than one run of the inner loop. */
static void planes_and_strides(void **state)
{
    (void)state;
    enum { WIDTH = 600, HEIGHT = 2, ROW = WIDTH + 5 };
    static uint8_t source[HEIGHT][WIDTH][3], bytes[3][HEIGHT][ROW];
    static float floats[4][HEIGHT][ROW];
    random_bytes(&seed, source, sizeof source);
    memset(bytes, 9, sizeof bytes);
    memset(floats, 0xFF, sizeof floats);
    const ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_RGB, OCRPREP_PIXEL_BGR);
    const ocrprep_frame frame = frame_of(source, sizeof source, WIDTH, HEIGHT);
    assert_ok(ocrprep_image_process(&options, frame,
                                    (ocrprep_surface){bytes, sizeof bytes, WIDTH, HEIGHT, 0, OCRPREP_UINT8, true, ROW},
                                    &test_error));
    assert_ok(ocrprep_image_process(
        &options, frame,
        (ocrprep_surface){floats, sizeof floats, WIDTH, HEIGHT, 4, OCRPREP_FLOAT32, true, sizeof floats[0][0]},
        &test_error));
    for (int i = 0; i < 3 * HEIGHT * ROW; i++) {
        const int c = i / (HEIGHT * ROW), y = i / ROW % HEIGHT, x = i % ROW;
        assert_int_equal(bytes[c][y][x], x < WIDTH ? source[y][x][2 - c] : 9);
        assert_true(x < WIDTH ? floats[c][y][x] == source[y][x][2 - c] && floats[3][y][x] == 0
                              : isnan(floats[c][y][x]));
    }
}

static void an_earlier_callers_options_get_the_defaults(void **state)
{
    (void)state;
    const uint8_t in[] = {7, 200};
    float out[2];
    ocrprep_image_process_options options = options_for(OCRPREP_PIXEL_GRAY, OCRPREP_PIXEL_GRAY);
    options.normal[0] = NAN;
    options.size = offsetof(ocrprep_image_process_options, mean);
    const ocrprep_surface target = {out, sizeof out, 2, 1, .type = OCRPREP_FLOAT32};
    assert_ok(ocrprep_image_process(&options, frame_of(in, sizeof in, 2, 1), target, &test_error));
    assert_true(out[0] == 7 && out[1] == 200);
}

static void refusals(void **state)
{
    (void)state;
    uint8_t in[12] = {0};
    float out[16];
    const ocrprep_image_process_options good = options_for(OCRPREP_PIXEL_RGB, OCRPREP_PIXEL_RGB);
    ocrprep_image_process_options options = good;
    ocrprep_frame frame = frame_of(in, 12, 2, 2);
    ocrprep_surface target = bytes_at(out, sizeof out, 2, 2);
#define REFUSED(change, status, words)                                                                            \
    (change), assert_fails(ocrprep_image_process(&options, frame, target, &test_error), OCRPREP_##status, words), \
        options = good, frame = frame_of(in, 12, 2, 2), target = bytes_at(out, sizeof out, 2, 2)
    REFUSED(options.size = 0, BAD_ARGUMENT, "not initialised");
    REFUSED(options.matrix.m[4] = NAN, BAD_ARGUMENT, "entry 4");
    REFUSED(options.filter = 3, BAD_ARGUMENT, "not a filter");
    REFUSED(options.wrap = -1, BAD_ARGUMENT, "not a wrap");
    REFUSED(options.dest_format = 15, BAD_ARGUMENT, "15 is not a pixel format");
    REFUSED(options.dest_format = OCRPREP_PIXEL_NV21, UNSUPPORTED, "from RGB to YUV_NV21");
    REFUSED((options.dest_format = OCRPREP_PIXEL_HSV, target.type = OCRPREP_FLOAT32), UNSUPPORTED, "no float form");
    REFUSED(frame.size = 11, BAD_DATA, "has 11 bytes");
    REFUSED((options.source_format = OCRPREP_PIXEL_I420, frame.size = 5), BAD_DATA, "takes 6");
    REFUSED(frame.stride = 5, BAD_ARGUMENT, "stride cannot be 5");
    REFUSED(frame.stride = SIZE_MAX, BAD_ARGUMENT, "stride cannot be");
    REFUSED(frame.height = -2, BAD_ARGUMENT, "2 x -2");
    REFUSED(frame.data = NULL, BAD_ARGUMENT, "no data");
    REFUSED(target.size = 11, BAD_ARGUMENT, "needs 12");
    REFUSED(target.channels = 4, BAD_ARGUMENT, "only float");
    REFUSED(target.type = OCRPREP_INT32, BAD_ARGUMENT, "uint8 or float32");
    REFUSED((target.type = OCRPREP_FLOAT32, target.stride = 26), BAD_ARGUMENT, "multiples of 4");
}

static void draw_mode_clips(void **state)
{
    (void)state;
    char pixels[] = "....|....|....";
    ocrprep_surface image = {pixels, 14, 4, 3, 1, OCRPREP_UINT8, false, 5};
    const int32_t spans[] = {0, 1, 2, 1, INT32_MIN, 0, 1, 3, INT32_MAX, 2, 2, 1, 3, 0, 3, -1, 0, 3};
    assert_ok(ocrprep_image_process_draw(image, spans, 6, (const uint8_t *)"#", &test_error));
    assert_string_equal(pixels, ".##.|#..#|....");
    image.channels = 2;
    assert_fails(ocrprep_image_process_draw(image, spans, 6, (const uint8_t *)"##", &test_error), OCRPREP_BAD_ARGUMENT,
                 "1, 3 or 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices),
        cmocka_unit_test(wrap_modes),
        cmocka_unit_test(colours),
        cmocka_unit_test(only_the_documented_pairs_exist),
        cmocka_unit_test(frames_agree_in_every_layout),
        cmocka_unit_test(padding_is_converted_and_normalised),
        cmocka_unit_test(planes_and_strides),
        cmocka_unit_test(an_earlier_callers_options_get_the_defaults),
        cmocka_unit_test(refusals),
        cmocka_unit_test(draw_mode_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
