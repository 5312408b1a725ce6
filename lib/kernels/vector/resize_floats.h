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

/* Where a vector of pixels has its first taps. */
typedef struct float_taps {
    bool close; /* one load serves each part, or all of them */
    u8v picks;
    int32_t at[LANES];
} float_taps;

SPECIALISED void find_taps(const int32_t *first, float_taps *taps)
{
    const i32v bytes = (i32v)load(first) * (int)sizeof(float);
    store(taps->at, (u8v)bytes);
#ifdef PICKS_ACROSS
    taps->close = first[LANES - 1] - first[0] < LANES;
    taps->picks = (u8v)((i32v)load(first) - first[0]);
#else
    const i32v within = bytes - (i32v)shuffle((u8v)bytes, (u8v)repeat(0x03020100));
    taps->close = !any(within > 12);
    taps->picks = shuffle((u8v)within, (u8v)(lane_starts() * 0x01010101)) + (u8v)repeat(0x03020100);
#endif
}

SPECIALISED f32v load_taps(const float *row, const int32_t *first, const float_taps *taps)
{
    if (!taps->close)
        return (f32v)gather_words((const uint8_t *)row, taps->at);
#ifdef PICKS_ACROSS
    return pick_floats(row + first[0], (i32v)taps->picks);
#else
    (void)first;
    return (f32v)shuffle(load_at((const uint8_t *)row, taps->at, 4), taps->picks);
#endif
}

/* One channel, a vector of pixels at a time. */
SPECIALISED int filter_float_plane(float_filter f, const float *row, float *out, int x, int taps)
{
    const ptrdiff_t width = f.width;
    for (; x + LANES <= width; x += LANES) {
        float_taps found;
        find_taps(f.first + x, &found);
        f32v sum = {0};
        _Pragma("GCC unroll 2") for (int t = 0; t < taps; t += 2)
        {
            f32v products[2];
            UNROLL (k, 2)
                products[k] = load_taps(row + t + k, f.first + x, &found) * (f32v)load(f.weights + (t + k) * width + x);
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
