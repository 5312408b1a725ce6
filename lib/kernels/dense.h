/* A dense layer, such as a 1 x 1 convolution, in 16-bit integers, of which x86 multiplies twice as many as of floats.
 *
 * Each pixel's channels, and each output's weights, are scaled to a length of 32767 and rounded. No sum can then pass
 * the product of the two lengths, so none overflows, and nothing needs calibrating. A result is off by up to 5e-5 of
 * that product. */
#ifndef KERNELS_DENSE_H
#define KERNELS_DENSE_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/cpu.h"

enum {
    DENSE_TILE = 32,  /* pixels that go through a layer together */
    DENSE_PANEL = 12, /* outputs that are computed together */
};

#define DENSE_LENGTH 32767.0F
#define DENSE_LEAST_SQUARE 1e-30F /* gives a vector of zeros a length */

/* One channel of a tile. */
typedef float dense_row[DENSE_TILE];

typedef struct dense_tile {
    dense_row units;                /* what 1 stands for, in each pixel */
    int16_t pairs[][DENSE_TILE][2]; /* of channels */
} dense_tile;

typedef struct dense_layer {
    size_t inputs, outputs;
    int16_t (*pairs)[DENSE_PANEL][2]; /* of inputs, panel after panel */
    float *units, *bias;              /* for each output */
} dense_layer;

typedef struct dense_kernels {
    /* `channels` is even. */
    void (*quantize)(const float *rows, size_t channels, dense_tile *tile);
    /* Writes dense_rows(layer->outputs) rows. */
    void (*multiply)(const dense_layer *layer, const dense_tile *tile, float *rows);
    void (*gelu)(float *rows, size_t channels);
    /* For each pixel, the first of its greatest channels, and that one's share of their softmax. */
    void (*pick)(const float *rows, size_t channels, dense_row best, dense_row probability);
} dense_kernels;

extern const dense_kernels dense_scalar, dense_avx2, dense_avx512, dense_avx512vnni;

/* NULL where floats are as fast: without vectors, and on NEON. */
const dense_kernels *dense_kernels_for(cpu_level level);

/* Rounded up to whole panels, and so to whole pairs. */
static inline size_t dense_rows(size_t channels)
{
    return (channels + DENSE_PANEL - 1) / DENSE_PANEL * DENSE_PANEL;
}

static inline size_t dense_pairs(size_t channels)
{
    return (channels + 1) / 2;
}

/* For a zeroed layer with its two sizes, which the caller clears. False if memory ran out. The weight of input `i` for
 * output `o` is at i * input_step + o * output_step, and the bias starts as 0. */
bool dense_layer_init(dense_layer *layer, const float *weights, size_t input_step, size_t output_step);
void dense_layer_clear(dense_layer *layer);

#endif
