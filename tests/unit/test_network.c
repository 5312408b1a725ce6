/* The built-in networks against ONNX Runtime's stored results, and against themselves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "net/builtin.h"
#include "support/test.h"

#define CASES SOURCE_DIR "/tests/data/network/"

static buffer read_whole(const char *path)
{
    buffer file = {0};
    assert_ok(file_read(path, WEIGHTS_MOST_BYTES, &file, &test_error));
    return file;
}

static builtin *open_at(cpu_level level, const buffer *weights)
{
    builtin *net;
    const uint8_t *bytes = weights ? (const uint8_t *)weights->data : builtin_weights;
    assert_ok(builtin_open_bytes(bytes, weights ? weights->size : builtin_weights_size, level, &net, &test_error));
    return net;
}

static size_t direction_stride(ocrprep_view image)
{
    return (size_t)(image.width + 3) / 4 * 2;
}

static size_t maps_size(ocrprep_view image)
{
    return 2 * (size_t)image.width * image.height + direction_stride(image) * ((image.height + 3) / 4);
}

/* Lines, words and directions, one after the other. */
static int8_t *detect(builtin *net, thread_pool *pool, ocrprep_view image)
{
    size_t area = (size_t)image.width * image.height;
    int8_t *planes = alloc_array(maps_size(image), 1);
    builtin_maps maps = {planes, planes + area, image.width, planes + 2 * area, direction_stride(image)};
    assert_ok(builtin_detect(net, pool, image, &maps, &test_error));
    return planes;
}

static float next_half(const uint8_t **at)
{
    int bits = (*at)[0] | (*at)[1] << 8;
    int exponent = bits >> 10 & 31;
    *at += 2;
    float size = ldexpf((float)((bits & 1023) + (exponent ? 1024 : 0)), MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

static void check_stored_case(builtin *net, const char *path)
{
    buffer file = read_whole(path);
    int32_t sizes[4];
    memcpy(sizes, file.data, sizeof sizes);
    ocrprep_view image = {(uint8_t *)file.data + sizeof sizes, sizes[0], sizes[1], sizes[2], sizes[0] * sizes[2]};
    const uint8_t *at = view_row(image, image.height);

    /* A step is 1/16 of a logit. Half of one is rounding; the rest is for the layers that multiply in 8 bits. */
    const float most_steps = 4, most_share = 0.03F;
    int8_t *got = detect(net, NULL, image);
    double total = 0;
    for (size_t i = 0; i < maps_size(image); i++) {
        bool logit = i < 2 * (size_t)image.width * image.height;
        float want = next_half(&at) * (logit ? BUILTIN_LOGIT_STEPS : BUILTIN_DIRECTION_STEPS);
        float off = fabsf(got[i] - CLAMP(want, INT8_MIN, INT8_MAX));
        if (off > most_steps)
            fail_msg("%s: value %zu is %d, not %g", path, i, got[i], want);
        total += off;
    }
    assert_true(total < 0.5 * maps_size(image)); /* rounding alone gives a quarter of a step */

    float *windows = alloc_array(sizes[3], WINDOW_SIZE * sizeof *windows);
    float *logits = alloc_array(sizes[3], sizeof *logits);
    for (int i = 0; i < sizes[3] * WINDOW_SIZE; i++)
        windows[i] = next_half(&at);
    assert_ok(builtin_classify(net, NULL, windows, sizes[3], (logit_lists){{logits}}, &test_error));
    for (int i = 0; i < sizes[3]; i++) {
        float want = next_half(&at);
        if (!(fabsf(logits[i] - want) <= most_share * (1 + fabsf(want))))
            fail_msg("%s: window %d gives %g, not %g", path, i, logits[i], want);
    }
    assert_ptr_equal(at, file.data + file.size);
    free(got);
    free(windows);
    free(logits);
    buffer_free(&file);
}

static void every_level_agrees_with_onnx_runtime(void **state)
{
    (void)state;
    buffer odd = read_whole(CASES "odd.weights");
    for (cpu_level level = CPU_SCALAR; level < CPU_LEVEL_COUNT; level++) {
        if (!cpu_supports(level))
            continue;
        builtin *net = open_at(level, NULL);
        check_stored_case(net, CASES "colour.case");
        check_stored_case(net, CASES "grey.case");
        builtin_free(net);
        net = open_at(level, &odd);
        assert_true(builtin_doubles_angle(net));
        check_stored_case(net, CASES "odd.case");
        builtin_free(net);
    }
    buffer_free(&odd);
}

static ocrprep_view noise(int width, int height, int channels)
{
    uint64_t seed = 7;
    size_t stride = (size_t)width * channels;
    uint8_t *pixels = alloc_array(stride, height);
    random_bytes(&seed, pixels, stride * height);
    return (ocrprep_view){pixels, width, height, channels, stride};
}

static void every_level_gives_the_same_bits(void **state)
{
    (void)state;
    ocrprep_view image = noise(100, 40, 3);
    builtin *scalar = open_at(CPU_SCALAR, NULL);
    int8_t *want = detect(scalar, NULL, image);
    for (cpu_level level = CPU_SCALAR + 1; level < CPU_LEVEL_COUNT; level++) {
        if (!cpu_supports(level))
            continue;
        builtin *net = open_at(level, NULL);
        int8_t *got = detect(net, NULL, image);
        assert_memory_equal(got, want, maps_size(image));
        assert_true(builtin_fingerprint(net) == builtin_fingerprint(scalar));
        free(got);
        builtin_free(net);
    }
    free(want);
    free((void *)image.pixels);
    builtin_free(scalar);
}

typedef struct shared_page {
    builtin *net;
    thread_pool *pool;
    ocrprep_view image;
    int8_t *results[3];
} shared_page;

static ocrprep_status detect_task(void *context, size_t index, ocrprep_error *error)
{
    (void)error;
    shared_page *page = context;
    page->results[index] = detect(page->net, page->pool, page->image);
    return OCRPREP_OK;
}

/* The page is tall enough for every ring to wrap. */
static void threads_change_no_bit(void **state)
{
    (void)state;
    shared_page page = {open_at(cpu_level_in_use(), NULL), NULL, noise(50, 900, 3)};
    int8_t *want = detect(page.net, NULL, page.image);
    for (int threads = 2; threads <= 20; threads *= 3) {
        assert_ok(thread_pool_new(threads, &page.pool, &test_error));
        assert_ok(parallel_for(page.pool, COUNT_OF(page.results), detect_task, &page, &test_error));
        for (size_t i = 0; i < COUNT_OF(page.results); i++) {
            assert_memory_equal(page.results[i], want, maps_size(page.image));
            free(page.results[i]);
        }
        thread_pool_free(page.pool);
    }
    free(want);
    free((void *)page.image.pixels);
    builtin_free(page.net);
}

/* Rows beyond the network's reach of a cut do not notice it, wherever they fall in the rings. */
static void a_strip_gives_the_rows_of_the_whole(void **state)
{
    (void)state;
    enum { WIDTH = 32, TOP = 384, HEIGHT = 768, REACH = 320 };
    builtin *net = open_at(cpu_level_in_use(), NULL);
    ocrprep_view image = noise(WIDTH, 2 * HEIGHT, 1);
    int8_t *whole = detect(net, NULL, image);
    int8_t *strip = detect(net, NULL, view_part(image, 0, TOP, WIDTH, HEIGHT));
    for (int i = REACH * WIDTH; i < (HEIGHT - REACH) * WIDTH; i++)
        assert_true(abs(strip[i] - whole[TOP * WIDTH + i]) <= 1);
    free(whole);
    free(strip);
    free((void *)image.pixels);
    builtin_free(net);
}

static void any_size_is_its_padded_form_cut_back(void **state)
{
    (void)state;
    builtin *net = open_at(cpu_level_in_use(), NULL);
    for (int side = 1; side <= 32; side += 3) {
        ocrprep_view image = noise(side, 33 - side, 1);
        uint8_t pixels[32][32];
        for (int i = 0; i < 32 * 32; i++)
            pixels[i / 32][i % 32] = view_row(image, MIN(i / 32, image.height - 1))[MIN(i % 32, side - 1)];
        int8_t words[32][32];
        builtin_maps only_words = {.words = words[0], .stride = 32};
        assert_ok(builtin_detect(net, NULL, (ocrprep_view){pixels[0], 32, 32, 1, 32}, &only_words, &test_error));
        int8_t *got = detect(net, NULL, image);
        for (int y = 0; y < image.height; y++)
            assert_memory_equal(got + (image.height + y) * side, words[y], side);
        free(got);
        free((void *)image.pixels);
    }
    builtin_free(net);
}

static void a_window_ignores_its_neighbours(void **state)
{
    (void)state;
    enum { COUNT = 15 };
    uint64_t seed = 3;
    static float windows[COUNT][WINDOW_SIZE];
    for (int i = 0; i < COUNT * WINDOW_SIZE; i++)
        windows[i / WINDOW_SIZE][i % WINDOW_SIZE] = (float)random_real(&seed, -2, 2);
    builtin *net = open_at(cpu_level_in_use(), NULL);
    thread_pool *pool;
    assert_ok(thread_pool_new(3, &pool, &test_error));
    float together[COUNT], alone[COUNT];
    assert_ok(builtin_classify(net, pool, windows[0], COUNT, (logit_lists){{together}}, &test_error));
    for (int i = 0; i < COUNT; i++)
        assert_ok(builtin_classify(net, NULL, windows[i], 1, (logit_lists){{&alone[i]}}, &test_error));
    assert_memory_equal(together, alone, sizeof alone);
    assert_ok(builtin_classify(net, pool, NULL, 0, (logit_lists){{NULL}}, &test_error));
    thread_pool_free(pool);
    builtin_free(net);
}

static void the_fingerprint_follows_the_weights(void **state)
{
    (void)state;
    builtin *nets[3];
    assert_ok(builtin_open(NULL, &nets[0], &test_error));
    assert_ok(builtin_open(SOURCE_DIR "/lib/net/builtin.weights", &nets[1], &test_error));
    assert_ok(builtin_open(CASES "odd.weights", &nets[2], &test_error));
    assert_true(builtin_fingerprint(nets[0]) == builtin_fingerprint(nets[1]));
    assert_true(builtin_fingerprint(nets[0]) != builtin_fingerprint(nets[2]));
    for (int i = 0; i < 3; i++)
        builtin_free(nets[i]);
}

static void damaged_weights_are_refused(void **state)
{
    (void)state;
    enum { FIRST_LAYER = 24 };
    static const struct {
        size_t at;
        uint32_t value;
        ocrprep_status status;
        const char *words;
    } damages[] = {
        {0, 0, OCRPREP_BAD_DATA, "not an ocrprep weights file"},
        {8, 3, OCRPREP_UNSUPPORTED, "version 3"},
        {12, 4, OCRPREP_UNSUPPORTED, "unknown flags"},
        {12, 2, OCRPREP_BAD_DATA, "cut off"}, /* before the verifier that the flag promises */
        {16, 4, OCRPREP_UNSUPPORTED, "takes 4 channels"},
        {20, 48, OCRPREP_UNSUPPORTED, "48 layers"},
        {FIRST_LAYER, 9, OCRPREP_UNSUPPORTED, "detector, layer 1: kind 9"},
        {FIRST_LAYER + 4, 1, OCRPREP_BAD_DATA, "may not read"},
        {FIRST_LAYER + 8, UINT32_MAX, OCRPREP_BAD_DATA, "may not read"},
        {FIRST_LAYER + 12, 5, OCRPREP_UNSUPPORTED, "size 5"},
        {FIRST_LAYER + 16, 1, OCRPREP_UNSUPPORTED, "1/2 to 1/32"},
        {FIRST_LAYER + 20, 257, OCRPREP_UNSUPPORTED, "257 channels"},
        {FIRST_LAYER + 28, 0x7fc00000, OCRPREP_BAD_DATA, "not a finite number"},
    };
    buffer file = read_whole(CASES "odd.weights");
    uint8_t *bytes = (uint8_t *)file.data;
    weights_file parsed;
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        uint32_t sound;
        memcpy(&sound, bytes + damages[i].at, sizeof sound);
        memcpy(bytes + damages[i].at, &damages[i].value, sizeof sound);
        assert_fails(weights_parse(bytes, file.size, &parsed, &test_error), damages[i].status, damages[i].words);
        memcpy(bytes + damages[i].at, &sound, sizeof sound);
    }
    for (size_t size = 8; size < file.size; size++)
        assert_fails(weights_parse(bytes, size, &parsed, &test_error), OCRPREP_BAD_DATA, "cut off");
    assert_fails(weights_parse(bytes, file.size + 1, &parsed, &test_error), OCRPREP_BAD_DATA, "follow the last layer");
    builtin *net;
    assert_fails(builtin_open(CASES "odd.case", &net, &test_error), OCRPREP_BAD_DATA, "odd.case: not an ocrprep");
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_agrees_with_onnx_runtime),
        cmocka_unit_test(every_level_gives_the_same_bits),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_strip_gives_the_rows_of_the_whole),
        cmocka_unit_test(any_size_is_its_padded_form_cut_back),
        cmocka_unit_test(a_window_ignores_its_neighbours),
        cmocka_unit_test(the_fingerprint_follows_the_weights),
        cmocka_unit_test(damaged_weights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
