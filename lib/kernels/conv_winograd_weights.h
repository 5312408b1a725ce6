/* A 3 x 3 layer's weights, transformed and rounded for conv_winograd.h.
 *
 * The points follow each other column by column. Each has a float for every output, which is the unit of that output's
 * weights, and then a matrix of 16-bit weights for each of its values. */
#ifndef KERNELS_CONV_WINOGRAD_WEIGHTS_H
#define KERNELS_CONV_WINOGRAD_WEIGHTS_H

#include "core/memory.h"
#include "kernels/conv_product.h"
#include "kernels/conv_transforms.h"

/* In floats. */
static ptrdiff_t point_size(const conv_layer *layer, int terms)
{
    return (1 + (ptrdiff_t)terms * layer->in_pitch / 2) * layer->out_pitch;
}

static size_t winograd_packed_size(const conv_layer *layer)
{
    const size_t points = points_at(layer->stride), values = values_at(layer->stride);
    return (points * points + values * values * layer->in_pitch / 2) * layer->out_pitch;
}

/* Along one axis, how many values the point has whose first value is `first`. */
SPECIALISED int values_of_point(int first, int stride)
{
    return MIN(stride, values_at(stride) - first);
}

typedef struct tap_square {
    vec at[MATRICES][MATRICES]; /* [x][y] */
} tap_square;

/* The transformed taps from input `k` to a vector of outputs. `plain` is at the first of those outputs. */
SPECIALISED void transform_square(const conv_layer *layer, const float *plain, ptrdiff_t k, tap_square *out, int stride)
{
    if (k >= layer->inputs) {
        *out = (tap_square){0};
        return;
    }
    const ptrdiff_t tap = (ptrdiff_t)layer->inputs * layer->out_pitch;
    vec rows[3][MATRICES];
    UNROLL (y, 3) {
        const float *from = plain + k * layer->out_pitch + 3 * y * tap;
        transform_taps(vec_load(from), vec_load(from + tap), vec_load(from + 2 * tap), rows[y], stride);
    }
    for (int x = 0; x < MATRICES; x++)
        transform_taps(rows[0][x], rows[1][x], rows[2][x], out->at[x], stride);
}

/* Over the inputs: the total size of the transformed taps, or more if the largest would not fit 16 bits. */
SPECIALISED void measure_taps(const conv_layer *layer, const float *plain, tap_square *sizes, int stride)
{
    tap_square taps, totals = {0}, largest = {0};
    for (int k = 0; k < layer->inputs; k++) {
        transform_square(layer, plain, k, &taps, stride);
        for (int x = 0; x < MATRICES; x++) {
            UNROLL (y, MATRICES) {
                const vec size = vec_abs(taps.at[x][y]);
                totals.at[x][y] += size;
                largest.at[x][y] = vec_max(size, largest.at[x][y]);
            }
        }
    }
    for (int x = 0; x < MATRICES; x++) {
        for (int y = 0; y < MATRICES; y++)
            sizes->at[x][y] = vec_max(totals.at[x][y], largest.at[x][y] * 4);
    }
}

/* Where a vector of outputs has its weights for one value. */
typedef struct weights_place {
    vec scale;
    int x, y;  /* in a tap_square */
    float *to; /* for the first two inputs */
} weights_place;

/* Fills in the units of the point at `point`, and a place for each of its values. Returns how many those are. */
static int plan_point(const conv_layer *layer, const tap_square *sizes, int left, int top, ptrdiff_t column,
                      float *point, weights_place *places)
{
    const int stride = layer->stride, wide = values_of_point(left, stride);
    const int terms = wide * values_of_point(top, stride);
    const ptrdiff_t pairs = layer->in_pitch / 2, pitch = layer->out_pitch;
    vec total = vec_splat(NEGLIGIBLE);
    for (int t = 0; t < terms; t++) {
        places[t].x = matrix_of(left + t % wide, stride);
        places[t].y = matrix_of(top + t / wide, stride);
        places[t].to = point + pitch + panel_index(t * pairs, column, terms * pairs, pitch);
        total += sizes->at[places[t].x][places[t].y];
    }
    for (int t = 0; t < terms; t++)
        places[t].scale = WEIGHTS_TOTAL / total;
    vec_store(point + column, total / WEIGHTS_TOTAL);
    return terms;
}

SPECIALISED void pack_outputs(const conv_layer *layer, const float *plain, ptrdiff_t column, float *packed, int stride)
{
    tap_square sizes, even, odd;
    measure_taps(layer, plain + column, &sizes, stride);
    weights_place places[MOST_VALUES * MOST_VALUES], *end = places;
    for (int left = 0; left < values_at(stride); left += stride) {
        for (int top = 0; top < values_at(stride); top += stride) {
            const int terms = plan_point(layer, &sizes, left, top, column, packed, end);
            end += terms;
            packed += point_size(layer, terms);
        }
    }
    const ptrdiff_t step = panel_index(1, column, 1, layer->out_pitch) - column;
    for (ptrdiff_t k = 0; k < layer->in_pitch; k += 2) {
        transform_square(layer, plain + column, k, &even, stride);
        transform_square(layer, plain + column, k + 1, &odd, stride);
        for (const weights_place *p = places; p < end; p++)
            pairs_store(p->to + k / 2 * step, even.at[p->x][p->y] * p->scale, odd.at[p->x][p->y] * p->scale);
    }
}

static void winograd_pack(const conv_layer *layer, const float *plain, float *packed)
{
    for (ptrdiff_t column = 0; column < layer->out_pitch; column += LANES) {
        if (layer->stride == 1)
            pack_outputs(layer, plain, column, packed, 1);
        else
            pack_outputs(layer, plain, column, packed, 2);
    }
}

#endif
