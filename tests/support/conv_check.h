/* Compares a table of network kernels with the scalar definition, on buffers of exactly the promised size. */
#ifndef SUPPORT_CONV_CHECK_H
#define SUPPORT_CONV_CHECK_H

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "kernels/conv.h"
#include "support/test.h"

typedef struct conv_case {
    int size, stride, inputs, outputs;
    bool picture, relu, residual;
    bool blank; /* the inputs are the same all along, but for one speck */
    int width, images;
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

static void free_map(test_map *map)
{
    for (int y = 0; y < CONV_MOST_INPUTS; y++)
        free(map->rows[y]);
}

static test_map run_case(const conv_kernels *kernels, conv_case c)
{
    uint64_t seed = (uint64_t)c.width;
    int in_pitch = c.picture ? c.inputs : conv_pitch(kernels, c.inputs);
    conv_layer layer = {c.size, c.stride, c.inputs, in_pitch, conv_pitch(kernels, c.outputs), c.relu};
    float *plain = random_pixels(&seed, c.size * c.size * c.inputs, c.outputs, layer.out_pitch);
    float *bias = random_pixels(&seed, 1, c.outputs, layer.out_pitch);
    float *packed = alloc_array(kernels->packed_size(&layer), sizeof *packed);
    float *scratch = alloc_array(kernels->scratch_size(&layer), sizeof *scratch);
    kernels->pack(&layer, plain, packed);
    layer.weights = packed;
    layer.bias = bias;

    int in_rows = conv_input_rows(c.size, c.stride);
    test_map in = random_map(&seed, in_rows, c.width * c.stride, c.inputs, in_pitch, c.images);
    test_map added = random_map(&seed, CONV_BAND, c.width, c.outputs, layer.out_pitch, c.images);
    test_map out = random_map(&seed, CONV_BAND, c.width, c.outputs, layer.out_pitch, c.images);
    if (c.blank) {
        blank_out(&seed, &in, in_rows);
        blank_out(&seed, &added, CONV_BAND);
    }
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

static void check_case(const conv_kernels *kernels, conv_case c)
{
    test_map want = run_case(&conv_scalar, c);
    test_map got = run_case(kernels, c);
    /* Winograd's transforms magnify rounding errors about a hundredfold. */
    float tolerance = 2e-5F * sqrtf((float)(c.size * c.size * c.inputs));
    for (int y = 0; y < CONV_BAND; y++) {
        for (int i = 0; i < c.images * c.width * c.outputs; i++) {
            float off =
                map_value(&got, y, i / c.outputs, i % c.outputs) - map_value(&want, y, i / c.outputs, i % c.outputs);
            if (!(fabsf(off) <= tolerance))
                fail_msg("%s, size %d, stride %d, %d to %d channels, width %d: row %d, value %d is off by %g",
                         kernels->name, c.size, c.stride, c.inputs, c.outputs, c.width, y, i, off);
        }
    }
    free_map(&want);
    free_map(&got);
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

/* The fingerprint promises the same bits from every vector level. If all of them fail, raise the version. */
static void check_bits(const conv_kernels *kernels)
{
    uint32_t sum = checksum(kernels, (conv_case){3, 1, 21, 40, .residual = true, .width = 30, .images = 1}) +
                   checksum(kernels, (conv_case){3, 2, 21, 40, .width = 30, .images = 1}) +
                   checksum(kernels, (conv_case){3, 2, 3, 40, .picture = true, .width = 30, .images = 1});
    assert_int_equal(CONV_ARITHMETIC_VERSION, 1);
    assert_int_equal(sum, 0xf9fc904d);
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
        check_case(kernels, (conv_case){3, 1 + width % 2, 3, 4, .residual = width % 3, .blank = true, width, 2});
    check_bits(kernels);
    check_case(kernels, (conv_case){3, 1, 48, 48, .width = 36, .images = 3});
    check_case(kernels, (conv_case){3, 2, 64, 24, .width = 36, .images = 3});
}

static void check_row_kernels(const conv_kernels *kernels)
{
    static const float hard[] = {0.5F, 1.5F, -2.5F, 127.5F, -128.5F, 4e4F, 3e9F, -3e9F, INFINITY, -INFINITY, NAN};
    uint64_t seed = 1;
    for (int count = 1; count <= 70; count++) {
        uint8_t *bytes[2] = {alloc_array(count, 1), alloc_array(count, 1)};
        float *reals[2] = {alloc_array(count, sizeof(float)), alloc_array(count, sizeof(float))};
        random_bytes(&seed, bytes[0], count);
        conv_scalar.normalize(bytes[0], reals[0], count);
        kernels->normalize(bytes[0], reals[1], count);
        assert_memory_equal(reals[0], reals[1], count * sizeof(float));

        for (int i = 0; i < count; i++)
            reals[0][i] = i % 3 ? 150 * reals[0][i] : hard[random_next(&seed) % COUNT_OF(hard)];
        conv_scalar.quantize(reals[0], (int8_t *)bytes[0], count);
        kernels->quantize(reals[0], (int8_t *)bytes[1], count);
        assert_memory_equal(bytes[0], bytes[1], count);

        int pitch = conv_pitch(kernels, count);
        float *coarse = random_pixels(&seed, 3, pitch, pitch);
        float *fine[2] = {random_pixels(&seed, 6, pitch, pitch), random_pixels(&seed, 6, pitch, pitch)};
        kernels->upsample_add(coarse, fine[0], fine[1], 6, pitch);
        conv_scalar.upsample_add(coarse, fine[0], fine[0], 6, pitch);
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
