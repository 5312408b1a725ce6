/* Compares a table of network kernels with plain convolution and with the scalar level, on buffers of exactly the
 * promised size. */
#ifndef SUPPORT_CONV_CHECK_H
#define SUPPORT_CONV_CHECK_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/conv.h"
#include "support/test.h"

/* Five deviations of the error of one product in 8 bits, where inputs and weights are spread from -1 to 1. */
#define BYTE_ERROR 0.015F

typedef struct conv_case {
    int size, stride, inputs, outputs;
    bool picture, relu, residual; /* with `relu`, the inputs have been through one too */
    bool blank;                   /* the inputs are the same all along, but for one speck */
    int width, images;
    bool extreme; /* every weight is 1, and the inputs are a chequer of 1 and -1, which gives the largest sums */
} conv_case;

/* Rows of images, as the kernels see a map. */
typedef struct test_map {
    int width, channels, pitch, images;
    size_t step;
    float *rows[CONV_MOST_INPUTS];
} test_map;

/* `count` pixels of `channels` random values, `pitch` apart. The values do not depend on the pitch. */
static void fill_pixels(uint64_t *seed, float *pixels, int count, int channels, int pitch)
{
    for (int i = 0; i < count * channels; i++)
        pixels[i / channels * pitch + i % channels] = (float)random_real(seed, -1, 1);
}

static float *random_pixels(uint64_t *seed, int count, int channels, int pitch)
{
    float *pixels = alloc_zeroed((size_t)count * pitch, sizeof *pixels);
    fill_pixels(seed, pixels, count, channels, pitch);
    return pixels;
}

static test_map random_map(uint64_t *seed, int rows, int width, int channels, int pitch, int images)
{
    test_map map = {width, channels, pitch, images, conv_padded_width(width) * pitch};
    for (int y = 0; y < rows; y++) {
        map.rows[y] = alloc_zeroed(map.step * images, sizeof(float));
        for (int image = 0; image < images; image++)
            fill_pixels(seed, map.rows[y] + image * map.step + pitch, width, channels, pitch);
    }
    return map;
}

static void rectify(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fmaxf(values[i], 0);
}

static void blank_out(uint64_t *seed, test_map *map, int rows)
{
    for (int y = 0; y < rows; y++) {
        float *pixels = map->rows[y] + map->pitch;
        for (int i = map->pitch; i < map->width * map->pitch; i++)
            pixels[i] = pixels[i - map->pitch];
    }
    int x = random_int(seed, 1, map->width);
    map->rows[random_int(seed, 0, rows - 1)][x * map->pitch + random_int(seed, 0, map->channels - 1)] += 1;
}

/* Two neighbours alike, then two of the other sign, is what the transforms magnify most. */
static void make_chequer(test_map *map, int rows, int shift)
{
    for (int y = 0; y < rows; y++) {
        for (int i = 0; i < map->width * map->channels; i++) {
            int x = i / map->channels;
            map->rows[y][(1 + x) * map->pitch + i % map->channels] = ((x + shift) ^ (y + 1 + shift)) & 2 ? -1 : 1;
        }
    }
}

static void free_map(test_map *map)
{
    for (int y = 0; y < CONV_MOST_INPUTS; y++)
        free(map->rows[y]);
}

/* The definition: every tap times its weight. */
static float plain_output(const conv_layer *layer, const float *const *rows, ptrdiff_t at, int output)
{
    double sum = layer->bias[output];
    const float *weight = layer->weights + output;
    for (int tap = 0; tap < layer->size * layer->size; tap++) {
        const float *pixel = rows[tap / layer->size] + at + tap % layer->size * layer->in_pitch;
        for (int input = 0; input < layer->inputs; input++, weight += layer->out_pitch)
            sum += (double)pixel[input] * *weight;
    }
    return layer->relu && sum < 0 ? 0 : (float)sum;
}

static void plain_convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    (void)scratch;
    for (int i = 0; i < CONV_BAND * band->images * band->width; i++) {
        const ptrdiff_t x = i % band->width, image = i / band->width / CONV_BAND, y = i / band->width % CONV_BAND;
        ptrdiff_t from = image * (ptrdiff_t)band->in_step + (x * layer->stride - layer->size / 2) * layer->in_pitch;
        ptrdiff_t to = image * (ptrdiff_t)band->out_step + x * layer->out_pitch;
        for (int output = 0; output < layer->out_pitch; output++, to++)
            band->out[y][to] = plain_output(layer, band->in + y * layer->stride, from, output) +
                               (band->residual[y] ? band->residual[y][to] : 0);
    }
}

static void plain_pack(const conv_layer *layer, const float *plain, float *packed)
{
    memcpy(packed, plain, conv_plain_size(layer) * sizeof *plain);
}

static const conv_kernels plain_kernels = {"plain", 1, conv_plain_size, conv_plain_size, plain_pack, plain_convolve};

static test_map run_case(const conv_kernels *kernels, conv_case c)
{
    uint64_t seed = (uint64_t)c.width;
    int in_pitch = c.picture ? c.inputs : conv_pitch(kernels, c.inputs);
    conv_layer layer = {c.size, c.stride, c.inputs, in_pitch, conv_pitch(kernels, c.outputs), c.relu};
    layer.reads_picture = c.picture;
    float *plain = random_pixels(&seed, c.size * c.size * c.inputs, c.outputs, layer.out_pitch);
    float *bias = random_pixels(&seed, 1, c.outputs, layer.out_pitch);
    float *packed = alloc_array(kernels->packed_size(&layer), sizeof *packed);
    float *scratch = alloc_array(kernels->scratch_size(&layer), sizeof *scratch);
    for (size_t i = 0; c.extreme && i < conv_plain_size(&layer); i++)
        plain[i] = 1;
    kernels->pack(&layer, plain, packed);
    layer.weights = packed;
    layer.bias = bias;

    int in_rows = conv_input_rows(c.size, c.stride);
    test_map in = random_map(&seed, in_rows, c.width * c.stride, c.inputs, in_pitch, c.images);
    test_map added = random_map(&seed, CONV_BAND, c.width, c.outputs, layer.out_pitch, c.images);
    test_map out = random_map(&seed, CONV_BAND, c.width, c.outputs, layer.out_pitch, c.images);
    for (int y = 0; c.relu && y < in_rows; y++)
        rectify(in.rows[y], in.step * c.images);
    if (c.blank) {
        blank_out(&seed, &in, in_rows);
        blank_out(&seed, &added, CONV_BAND);
    }
    if (c.extreme)
        make_chequer(&in, in_rows, c.width);
    conv_band band = {.width = c.width, .images = c.images, .in_step = in.step, .out_step = out.step};
    for (int y = 0; y < in_rows; y++)
        band.in[y] = in.rows[y] + in.pitch;
    for (int y = 0; y < CONV_BAND; y++) {
        band.residual[y] = c.residual ? added.rows[y] + added.pitch : NULL;
        band.out[y] = out.rows[y] + out.pitch;
    }
    kernels->convolve(&layer, &band, scratch);

    free_map(&in);
    free_map(&added);
    free(plain);
    free(bias);
    free(packed);
    free(scratch);
    return out;
}

static float map_value(const test_map *map, int y, int pixel, int channel)
{
    return map->rows[y][pixel / map->width * map->step + (size_t)(1 + pixel % map->width) * map->pitch + channel];
}

static void compare_with(const conv_kernels *other, const conv_kernels *kernels, conv_case c, float tolerance)
{
    test_map want = run_case(other, c);
    test_map got = run_case(kernels, c);
    for (int y = 0; y < CONV_BAND; y++) {
        for (int i = 0; i < c.images * c.width * c.outputs; i++) {
            float off =
                map_value(&got, y, i / c.outputs, i % c.outputs) - map_value(&want, y, i / c.outputs, i % c.outputs);
            if (!(fabsf(off) <= tolerance))
                fail_msg(
                    "%s against %s, size %d, stride %d, %d to %d channels, width %d: row %d, value %d is off by %g",
                    kernels->name, other->name, c.size, c.stride, c.inputs, c.outputs, c.width, y, i, off);
        }
    }
    free_map(&want);
    free_map(&got);
}

/* The scalar level is close to the definition, and the others equal it. */
static void check_case(const conv_kernels *kernels, conv_case c)
{
    if (kernels != &conv_scalar) {
        compare_with(&conv_scalar, kernels, c, 0);
        return;
    }
    const float root = sqrtf((float)(c.size * c.size * c.inputs)); /* a result is about a third of this */
    float tolerance = 2e-5F * root;
    /* Winograd's weights share 17 bits among the inputs, so each has fewer where those are many. */
    if (c.size == 3 && c.stride == 1 && c.inputs <= 64)
        tolerance = (2e-3F + 1e-5F * (float)c.inputs) * root;
    else if (!c.picture)
        tolerance = BYTE_ERROR * root;
    if (c.extreme) /* all the channels err alike */
        tolerance *= sqrtf((float)c.inputs);
    compare_with(&plain_kernels, kernels, c, tolerance);
}

static uint32_t checksum(const conv_kernels *kernels, conv_case c)
{
    test_map got = run_case(kernels, c);
    uint32_t sum = 0;
    for (int i = 0; i < CONV_BAND * c.width * c.outputs; i++) {
        union {
            float real;
            uint32_t bits;
        } value = {map_value(&got, i % CONV_BAND, i / CONV_BAND / c.outputs, i / CONV_BAND % c.outputs)};
        sum = sum * 31 + value.bits;
    }
    free_map(&got);
    return sum;
}

/* The fingerprint promises the same bits from every level. If all of them fail, raise the version. */
static void check_bits(const conv_kernels *kernels)
{
    uint32_t sum = checksum(kernels, (conv_case){3, 1, 21, 40, .residual = true, .width = 30, .images = 1}) +
                   checksum(kernels, (conv_case){3, 2, 21, 40, .width = 30, .images = 1}) +
                   checksum(kernels, (conv_case){3, 2, 3, 40, .picture = true, .width = 30, .images = 1});
    assert_int_equal(CONV_ARITHMETIC_VERSION, 3);
    assert_int_equal(sum, 0x7bdc25a7);
}

static void check_convolutions(const conv_kernels *kernels)
{
    static const conv_case kinds[] = {
        {3, 1, 5, 17, .relu = true, .residual = true},
        {3, 1, 4, 7},
        {3, 2, 5, 17, .relu = true},
        {3, 2, 2, 9, .residual = true},
        {3, 2, 3, 16, .picture = true, .relu = true},
        {3, 2, 1, 5, .picture = true},
        {1, 2, 3, 9, .picture = true},
        {1, 1, 9, 34, .residual = true},
        {1, 2, 3, 20, .relu = true},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        conv_case c = kinds[i];
        /* Every remainder of a tile, and of a group of tiles. */
        for (c.width = 1, c.images = 1; c.width <= 102; c.width += c.width < 14 ? 1 : 4)
            check_case(kernels, c);
        /* Every way that the output channels split into vectors. */
        for (c.width = 9, c.images = 3, c.outputs = 1; c.outputs <= 7 * kernels->lanes; c.outputs += kernels->lanes)
            check_case(kernels, c);
    }
    for (int width = 20; width < 100; width++)
        check_case(kernels,
                   (conv_case){width % 5 ? 3 : 1, 1 + width % 2, 3, 4, .residual = width % 3, .blank = true, width, 2});
    for (int i = 0; i < 8; i++)
        check_case(kernels, (conv_case){3, 1 + i / 4, i % 2 ? 1 : 40, 4, .width = 12 + i, 1, .extreme = true});
    /* Every remainder of a vector of inputs. */
    for (int inputs = 1; inputs <= 33; inputs++)
        check_case(kernels, (conv_case){3, 1 + inputs % 2, inputs, 5, .width = 8, .images = 1});
    check_bits(kernels);
    check_case(kernels, (conv_case){3, 1, 48, 48, .width = 36, .images = 3});
    check_case(kernels, (conv_case){3, 1, 70, 70, .relu = true, .residual = true, .width = 19, .images = 2});
    check_case(kernels, (conv_case){3, 2, 64, 24, .width = 36, .images = 3});
}

typedef struct frames_case {
    int taps, dilation, inputs, outputs, frames;
    bool relu, residual;
    bool extreme; /* every weight and input is 1, which gives the largest sums */
} frames_case;

/* The definition, for one output of frame `x`. */
static float plain_frame_output(const frame_layer *layer, const float *in, int frames, int x, int output)
{
    double sum = layer->bias[output];
    for (int tap = 0; tap < layer->taps; tap++) {
        int from = x + tap * layer->dilation - frame_reach(layer);
        for (int k = 0; from >= 0 && from < frames && k < layer->inputs; k++)
            sum += (double)in[from * layer->in_pitch + k] *
                   layer->weights[(tap * layer->inputs + k) * layer->out_pitch + output];
    }
    return (float)(layer->relu && sum < 0 ? 0 : sum) + (layer->residual ? in[x * layer->in_pitch + output] : 0);
}

/* The outputs with no spare channels: by the definition for `plain_kernels`. */
static float *run_frames_case(const conv_kernels *kernels, frames_case c)
{
    uint64_t seed = (uint64_t)c.frames;
    frame_layer layer = {c.taps, c.dilation, c.inputs, conv_pitch(kernels, c.inputs), conv_pitch(kernels, c.outputs),
                         c.relu, c.residual};
    float *plain = random_pixels(&seed, c.taps * c.inputs, c.outputs, layer.out_pitch);
    float *bias = random_pixels(&seed, 1, c.outputs, layer.out_pitch);
    float *in = alloc_zeroed(conv_whole_runs(c.frames), layer.in_pitch * sizeof *in);
    fill_pixels(&seed, in, c.frames, c.inputs, layer.in_pitch);
    if (c.relu)
        rectify(in, (size_t)c.frames * layer.in_pitch);
    for (int i = 0; c.extreme && i < c.taps * c.inputs * layer.out_pitch; i++)
        plain[i] = 1;
    for (int i = 0; c.extreme && i < c.frames * layer.in_pitch; i++)
        in[i] = 1;
    float *out = alloc_array(conv_whole_runs(c.frames), layer.out_pitch * sizeof *out);
    float *packed = alloc_array(frame_packed_size(&layer), sizeof *packed);
    float *scratch = alloc_array(frame_scratch_size(&layer, c.frames), sizeof *scratch);
    bool is_plain = kernels == &plain_kernels;
    layer.weights = is_plain ? plain : packed;
    layer.bias = bias;
    if (!is_plain) {
        kernels->pack_frames(&layer, plain, packed);
        kernels->convolve_frames(&layer, in, out, c.frames, scratch);
    }
    for (int i = 0; i < c.frames * c.outputs; i++)
        out[i] = is_plain ? plain_frame_output(&layer, in, c.frames, i / c.outputs, i % c.outputs)
                          : out[i / c.outputs * layer.out_pitch + i % c.outputs];
    free(plain);
    free(bias);
    free(in);
    free(packed);
    free(scratch);
    return out;
}

/* The scalar level is close to the definition, and the others equal it. */
static void check_frames_case(const conv_kernels *kernels, frames_case c)
{
    bool is_scalar = kernels == &conv_scalar;
    float *want = run_frames_case(is_scalar ? &plain_kernels : &conv_scalar, c), *got = run_frames_case(kernels, c);
    /* The errors add up at random, unless all are alike. */
    float terms = (float)(c.taps * c.inputs);
    float tolerance = is_scalar ? BYTE_ERROR * (c.extreme ? terms : sqrtf(terms)) : 0;
    for (int i = 0; i < c.frames * c.outputs; i++)
        if (!(fabsf(got[i] - want[i]) <= tolerance))
            fail_msg("%s, %d taps %d apart, %d to %d channels, %d frames: value %d is %g, not %g", kernels->name,
                     c.taps, c.dilation, c.inputs, c.outputs, c.frames, i, got[i], want[i]);
    free(want);
    free(got);
}

static void check_frame_layers(const conv_kernels *kernels)
{
    /* Every remainder of a group of frames, in lines that are shorter and longer than the taps reach. */
    for (int frames = 1; frames <= 20; frames++) {
        check_frames_case(kernels, (frames_case){3, 1 << frames % 4, 21, 21, frames, .relu = true, .residual = true});
        check_frames_case(kernels, (frames_case){1, 1, 9, 35, frames});
    }
    for (int outputs = 1; outputs <= 7 * kernels->lanes; outputs += kernels->lanes)
        check_frames_case(kernels, (frames_case){3, 2, 5, outputs, 9, .relu = true});
    for (int inputs = 1; inputs <= 33; inputs++)
        check_frames_case(kernels, (frames_case){1 + inputs % 2 * 2, 1, inputs, 5, 7});
    check_frames_case(kernels, (frames_case){3, 4, 192, 48, 13});
    check_frames_case(kernels, (frames_case){3, 4, 6, 6, 300, .residual = true});
    check_frames_case(kernels, (frames_case){3, 1, 4096, 3, 3, .extreme = true});
    check_frames_case(kernels, (frames_case){1, 1, 1, 3, 3, .extreme = true});
}

static void check_row_kernels(const conv_kernels *kernels)
{
    static const float hard[] = {0.5F, 1.5F, -2.5F, 127.5F, -128.5F, 4e4F, 3e9F, -3e9F, INFINITY, -INFINITY, NAN};
    uint64_t seed = 1;
    for (int count = 1; count <= 70; count++) {
        uint8_t *bytes[2] = {alloc_array(count, 1), alloc_array(count, 1)};
        float *reals[2] = {alloc_array(count, sizeof(float)), alloc_array(count, sizeof(float))};
        random_bytes(&seed, bytes[0], count);
        kernels->normalize(bytes[0], reals[1], count);
        for (int i = 0; i < count; i++)
            reals[0][i] = ((float)bytes[0][i] - 127.5F) * (1 / 127.5F);
        assert_memory_equal(reals[0], reals[1], count * sizeof(float));

        for (int i = 0; i < count; i++) {
            reals[0][i] = i % 3 ? 150 * reals[0][i] : hard[random_next(&seed) % COUNT_OF(hard)];
            bytes[0][i] = (uint8_t)lrintf(fminf(fmaxf(reals[0][i], INT8_MIN), INT8_MAX));
        }
        kernels->quantize(reals[0], (int8_t *)bytes[1], count);
        assert_memory_equal(bytes[0], bytes[1], count);

        int pitch = conv_pitch(kernels, count);
        float *coarse = random_pixels(&seed, 3, pitch, pitch);
        float *fine[2] = {random_pixels(&seed, 6, pitch, pitch), random_pixels(&seed, 6, pitch, pitch)};
        kernels->upsample_add(coarse, fine[0], fine[1], 6, pitch);
        for (int i = 0; i < 6 * pitch; i++)
            fine[0][i] += coarse[i / pitch / 2 * pitch + i % pitch];
        assert_memory_equal(fine[0], fine[1], sizeof(float) * 6 * pitch);

        free(coarse);
        for (int i = 0; i < 2; i++) {
            free(bytes[i]);
            free(reals[i]);
            free(fine[i]);
        }
    }
}

#endif
