/* A 3 x 3 layer's weights, transformed and rounded for conv_winograd.h.
 *
 * The points follow each other column by column. Each has a float for every output, which is the unit of that output's
 * weights, and then a matrix of 16-bit weights. */
#ifndef KERNELS_CONV_WINOGRAD_WEIGHTS_H
#define KERNELS_CONV_WINOGRAD_WEIGHTS_H

#include "kernels/conv_transforms.h"
#include "kernels/conv_winograd_product.h"

/* In floats. */
static ptrdiff_t point_size(const conv_layer *layer)
{
    return (1 + (ptrdiff_t)layer->in_pitch / 2) * layer->out_pitch;
}

/* The points of one input, for the vector of outputs that `plain` is at. A spare input has zeros. */
static void transform_square(const conv_layer *layer, const float *plain, ptrdiff_t input, vec points[TILE_POINTS])
{
    vec rows[3][POINTS], taps[3];
    UNROLL (y, 3) {
        UNROLL (x, 3) {
            const ptrdiff_t at = ((y * 3 + x) * (ptrdiff_t)layer->inputs + input) * layer->out_pitch;
            taps[x] = input < layer->inputs ? vec_load(plain + at) : vec_splat(0);
        }
        transform_taps(taps[0], taps[1], taps[2], rows[y]);
    }
    UNROLL (x, POINTS)
        transform_taps(rows[0][x], rows[1][x], rows[2][x], points + x * POINTS);
}

/* What a weight of 1 stands for at each point. The largest must fit 16 bits, and their total WEIGHTS_TOTAL. */
static void find_units(const conv_layer *layer, const float *plain, vec units[TILE_POINTS])
{
    vec totals[TILE_POINTS] = {0}, largest[TILE_POINTS] = {0}, points[TILE_POINTS];
    for (ptrdiff_t input = 0; input < layer->inputs; input++) {
        transform_square(layer, plain, input, points);
        for (int i = 0; i < TILE_POINTS; i++) {
            totals[i] += vec_abs(points[i]);
            largest[i] = vec_max(vec_abs(points[i]), largest[i]);
        }
    }
    for (int i = 0; i < TILE_POINTS; i++)
        units[i] = (vec_max(totals[i], largest[i] * 4) + NEGLIGIBLE) / WEIGHTS_TOTAL;
}

static void winograd_pack(const conv_layer *layer, const float *plain, float *packed)
{
    const ptrdiff_t pitch = layer->out_pitch, pairs = layer->in_pitch / 2, size = point_size(layer);
    for (ptrdiff_t column = 0; column < pitch; column += LANES) {
        vec scales[TILE_POINTS], even[TILE_POINTS], odd[TILE_POINTS];
        find_units(layer, plain + column, scales);
        for (ptrdiff_t i = 0; i < TILE_POINTS; i++) {
            vec_store(packed + i * size + column, scales[i]);
            scales[i] = 1 / scales[i];
        }
        for (ptrdiff_t pair = 0; pair < pairs; pair++) {
            transform_square(layer, plain + column, 2 * pair, even);
            transform_square(layer, plain + column, 2 * pair + 1, odd);
            float *to = packed + pitch + panel_index(pair, column, pairs, pitch);
            for (ptrdiff_t i = 0; i < TILE_POINTS; i++)
                pairs_store(to + i * size, even[i] * scales[i], odd[i] * scales[i]);
        }
    }
}

#endif
