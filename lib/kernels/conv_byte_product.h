/* Convolution's sums in 8-bit integers: rounding the weights and the inputs, and their product. Part of conv_vector.h.
 *
 * Inputs are scaled by the largest among those that are rounded together, so nothing has to be calibrated. They lie in
 * planes, each with one vector of channels of every pixel. A vector of the weights holds four channels of each output.
 */
#ifndef KERNELS_CONV_BYTE_PRODUCT_H
#define KERNELS_CONV_BYTE_PRODUCT_H

#include "kernels/conv_panels.h"

enum { MOST_TAPS = 9, RUN_SUMS = CONV_RUN * MOST_VECTORS };

/* The shape of a layer's plain weights, which are [tap][input][out_pitch]. */
typedef struct byte_shape {
    ptrdiff_t taps, inputs, in_pitch, out_pitch;
} byte_shape;

/* A vector of outputs' weights for one input; zeros for a spare one. */
static inline vec weights_at(byte_shape shape, const float *plain, ptrdiff_t tap, ptrdiff_t input)
{
    return input < shape.inputs ? vec_load(plain + (tap * shape.inputs + input) * shape.out_pitch) : vec_splat(0);
}

/* What a weight of 1 stands for. AVX2 adds each two neighbours' products in 16 bits, so their sum must fit a byte too.
 */
static vec byte_weight_units(byte_shape shape, const float *plain)
{
    vec largest = vec_splat(NEGLIGIBLE);
    for (ptrdiff_t tap = 0; tap < shape.taps; tap++) {
        for (ptrdiff_t k = 0; k < shape.inputs; k += 2) {
            const vec even = weights_at(shape, plain, tap, k), odd = weights_at(shape, plain, tap, k + 1);
            largest = vec_max(vec_max(vec_max(vec_abs(even), vec_abs(odd)), vec_abs(even + odd)), largest);
        }
    }
    return largest / INT8_MAX;
}

/* Writes each output's unit, then the total of its rounded weights, then the weights. */
static void bytes_pack(byte_shape shape, const float *plain, float *packed)
{
    const ptrdiff_t pitch = shape.out_pitch, depth = shape.taps * shape.in_pitch / 4;
    for (ptrdiff_t column = 0; column < pitch; column += LANES) {
        const vec units = byte_weight_units(shape, plain + column), scale = 1 / units;
        const ptrdiff_t step = panel_index(1, column, 1, pitch) - column; /* the width of its panel */
        float *to = packed + 2 * pitch + panel_index(0, column, depth, pitch);
        vec total = vec_splat(0);
        for (ptrdiff_t tap = 0; tap < shape.taps; tap++) {
            for (ptrdiff_t k = 0; k < shape.in_pitch; k += 4, to += step) {
                vec four[4];
                UNROLL (i, 4) {
                    four[i] = weights_at(shape, plain + column, tap, k + i) * scale + ROUNDER;
                    total += four[i] - ROUNDER;
                }
                quads_store(to, four);
            }
        }
        vec_store(packed + column, units);
        vec_store(packed + pitch + column, total);
    }
}

/* The least and the greatest of some inputs, in each lane. Both start at 0. */
typedef struct input_range {
    vec least, greatest;
} input_range;

SPECIALISED void widen_range(input_range *range, const float *values, ptrdiff_t count)
{
    const float *end = values + count;
    for (; end - values >= 4 * LANES; values += 4 * LANES) { /* in fours, since each step waits for the one before */
        vec v[4];
        UNROLL (i, 4)
            v[i] = vec_load(values + i * LANES);
        range->least = vec_min(vec_min(vec_min(v[0], v[1]), vec_min(v[2], v[3])), range->least);
        range->greatest = vec_max(vec_max(vec_max(v[0], v[1]), vec_max(v[2], v[3])), range->greatest);
    }
    for (; values < end; values += LANES)
        *range = (input_range){vec_min(vec_load(values), range->least), vec_max(vec_load(values), range->greatest)};
}

/* An input is stored as value x scale + zero_point. After a ReLU none is negative, and all 8 bits serve the rest. */
typedef struct quantization {
    float scale, unit;
    int zero_point;
} quantization;

SPECIALISED quantization choose_quantization(input_range range)
{
    const bool has_negatives = vec_largest(-range.least) > 0;
    const float largest = vec_largest(vec_max(vec_max(range.greatest, -range.least), vec_splat(NEGLIGIBLE)));
    const float steps = has_negatives ? INT8_MAX : UINT8_MAX;
    return (quantization){steps / largest, largest / steps, LEAST_BYTE + (has_negatives ? 128 : 0)};
}

/* Rounds `count` pixels into the planes. */
SPECIALISED void quantize_inputs(const float *from, ptrdiff_t count, ptrdiff_t pitch, quantization inputs_as,
                                 uint8_t *to, ptrdiff_t plane_size)
{
    const vec scale = vec_splat(inputs_as.scale), offset = vec_splat(ROUNDER + (float)inputs_as.zero_point);
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, to += plane_size) {
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < count; x++)
            vec_store_low_bytes(to + x * LANES, vec_fma(vec_load(from + x * pitch + channel), scale, offset));
    }
}

typedef struct byte_product {
    byte_shape shape;
    const float *packed, *bias;
    float floor;
    ptrdiff_t plane_size, tap_offsets[MOST_TAPS]; /* bytes */
    quantization inputs_as;
} byte_product;

/* CONV_RUN output pixels in a row. `in` is at the first one's first tap. `residual` may be NULL. */
typedef struct byte_run {
    const uint8_t *in;
    const float *residual;
    float *out;
} byte_run;

SPECIALISED void store_sums(const byte_product *p, byte_run run, const ivec *sums, ptrdiff_t column, int pixels,
                            int vectors)
{
    const ptrdiff_t pitch = p->shape.out_pitch;
    const vec floor = vec_splat(p->floor);
    UNROLL (v, vectors) {
        const ptrdiff_t at = column + v * LANES;
        const vec unit = vec_load(p->packed + at) * p->inputs_as.unit, bias = vec_load(p->bias + at);
        UNROLL (x, pixels) {
            vec value = vec_max(vec_fma(vec_of_sums(sums[x * vectors + v]), unit, bias), floor);
            if (run.residual)
                value += vec_load(run.residual + x * pitch + at);
            vec_store(run.out + x * pitch + at, value);
        }
    }
}

SPECIALISED void byte_block(const byte_product *p, byte_run run, ptrdiff_t column, int pixels, int vectors, int stride)
{
    const byte_shape shape = p->shape;
    ivec sums[RUN_SUMS], w[MOST_VECTORS];
    UNROLL (v, vectors) {
        const ivec start =
            sums_of_vec(vec_load(p->packed + shape.out_pitch + column + v * LANES) * (float)-p->inputs_as.zero_point);
        UNROLL (x, pixels)
            sums[x * vectors + v] = start;
    }
    const float *weights = p->packed + 2 * shape.out_pitch + column * shape.taps * shape.in_pitch / 4;
    ptrdiff_t tap = 0;
    do {
        const uint8_t *in = run.in + p->tap_offsets[tap];
        ptrdiff_t left = shape.inputs;
        do {
            UNROLL (quad, LANES / 4) {
                if (4 * quad == LEAST_DEPTH && left <= LEAST_DEPTH)
                    break;
                UNROLL (v, vectors)
                    w[v] = weights_load(weights + (quad * vectors + v) * LANES);
                UNROLL (x, pixels) {
                    const ivec four = quad_splat(in + x * stride * LANES + 4 * quad);
                    UNROLL (v, vectors)
                        sums[x * vectors + v] = quads_multiply_add(four, w[v], sums[x * vectors + v]);
                }
            }
            weights += LANES / 4 * vectors * LANES;
            in += p->plane_size;
        } while ((left -= LANES) > 0);
    } while (++tap < shape.taps);
    store_sums(p, run, sums, column, pixels, vectors);
}

SPECIALISED void byte_panel(const byte_product *p, byte_run run, ptrdiff_t column, int vectors, int stride)
{
    const int pixels = REGISTERS >= 32 || vectors == 1 ? CONV_RUN : vectors == 2 ? 4 : 2;
    for (int x = 0; x < CONV_RUN; x += pixels) {
        byte_block(p, run, column, pixels, vectors, stride);
        run.in += pixels * stride * LANES;
        run.out += pixels * p->shape.out_pitch;
        run.residual = run.residual ? run.residual + pixels * p->shape.out_pitch : NULL;
    }
}

/* Computes the panel of outputs at `column`, and returns the next panel's column. */
SPECIALISED ptrdiff_t multiply_bytes(const byte_product *p, const byte_run *runs, int count, ptrdiff_t column,
                                     int stride)
{
    const int vectors = panel_vectors(column, p->shape.out_pitch);
    for (int i = 0; i < count; i++) {
        if (vectors == 1)
            byte_panel(p, runs[i], column, 1, stride);
        else if (vectors == 2)
            byte_panel(p, runs[i], column, 2, stride);
        else
            byte_panel(p, runs[i], column, 3, stride);
    }
    return column + vectors * LANES;
}

/* A panel's weights stay in the cache while it goes through the runs. */
static void multiply_runs(const byte_product *p, const byte_run *runs, int count, int stride)
{
    for (ptrdiff_t column = 0; column < p->shape.out_pitch;)
        column = stride == 1 ? multiply_bytes(p, runs, count, column, 1) : multiply_bytes(p, runs, count, column, 2);
}

#endif
