#ifndef KERNELS_VECTOR_RESIZE_FLOATS_H
#define KERNELS_VECTOR_RESIZE_FLOATS_H

#include "kernels/resize_floats.h"
#include "kernels/vector/pixels.h"

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

/* A pixel at a time. Its spare floats land on the next pixel, so the last is left. Returns where it stopped. */
SPECIALISED int filter_float_pixels(float_filter f, const float *row, float *out, int x, int taps)
{
    const ptrdiff_t channels = f.channels, width = f.width;
    for (; x < width - 1; x++) {
        const float *tap = row + f.first[x] * channels, *weight = f.weights + x;
        four sum = {0};
        _Pragma("GCC unroll 2") for (int t = 0; t < taps; t += 2, tap += 2 * channels, weight += 2 * width) //
            sum += *(const four *)tap * weight[0] + *(const four *)(tap + channels) * weight[width];
        *(four *)(out + x * channels) = sum;
    }
    return x;
}

/* One channel, a vector of pixels at a time. Where a part's taps lie within four floats, one load serves them all. */
SPECIALISED int filter_float_plane(float_filter f, const float *row, float *out, int x, int taps)
{
    const ptrdiff_t width = f.width;
    for (; x + LANES <= width; x += LANES) {
        const i32v bytes = (i32v)load(f.first + x) * (int)sizeof(float);
        const i32v within = bytes - (i32v)shuffle((u8v)bytes, (u8v)repeat(0x03020100));
        const u8v picks = shuffle((u8v)within, (u8v)(lane_starts() * 0x01010101)) + (u8v)repeat(0x03020100);
        const bool close = !any(within > 12);
        int32_t at[LANES];
        store(at, (u8v)bytes);
        f32v sum = {0};
        _Pragma("GCC unroll 2") for (int t = 0; t < taps; t += 2)
        {
            f32v products[2];
            UNROLL (k, 2) {
                const uint8_t *base = (const uint8_t *)(row + t + k);
                const u8v values = close ? shuffle(load_at(base, at, 4), picks) : gather_words(base, at);
                products[k] = (f32v)values * (f32v)load(f.weights + (t + k) * width + x);
            }
            sum += products[0] + products[1];
        }
        store(out + x, (u8v)sum);
    }
    return x;
}

SPECIALISED int filter_floats(const float_filter *filter, const float *row, float *out, int x, int taps)
{
    return (filter->channels == 1 ? filter_float_plane(*filter, row, out, x, taps)
                                  : filter_float_pixels(*filter, row, out, x, taps));
}

static void filter_floats_vector(const float_filter *filter, const float *row, float *out, int x)
{
    if (filter->taps == 2)
        x = filter_floats(filter, row, out, x, 2);
    else if (filter->taps == 4)
        x = filter_floats(filter, row, out, x, 4);
    else
        x = filter_floats(filter, row, out, x, filter->taps);
    filter_floats_scalar(filter, row, out, x);
}

SPECIALISED size_t blend_floats(const float *const *rows, const float *weights, int taps, float *restrict out, size_t i,
                                size_t count)
{
    for (; i + LANES <= count; i += LANES) {
        f32v sum = {0};
        _Pragma("GCC unroll 2") for (int t = 0; t < taps; t += 2) //
            sum += (f32v)load(rows[t] + i) * weights[t] + (f32v)load(rows[t + 1] + i) * weights[t + 1];
        store(out + i, (u8v)sum);
    }
    return i;
}

static void blend_floats_vector(const float *const *rows, const float *weights, int taps, float *out, size_t first,
                                size_t count)
{
    if (taps == 2)
        first = blend_floats(rows, weights, 2, out, first, count);
    else if (taps == 4)
        first = blend_floats(rows, weights, 4, out, first, count);
    else
        first = blend_floats(rows, weights, taps, out, first, count);
    blend_floats_scalar(rows, weights, taps, out, first, count);
}

#endif
