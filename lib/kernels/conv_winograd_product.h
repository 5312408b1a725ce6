/* The matrix product at each of Winograd's points, in 16-bit integers. Part of conv_vector.h. */
#ifndef KERNELS_CONV_WINOGRAD_PRODUCT_H
#define KERNELS_CONV_WINOGRAD_PRODUCT_H

#include "kernels/conv_panels.h"

enum {
    MOST_ROWS = 6,
    MOST_SUMS = MOST_ROWS * MOST_VECTORS,
    FETCH_LINES = 2,           /* cache lines of weights that are fetched ahead for each vector of inputs */
    MOST_TILES = 18,           /* multiplied at once: more would leave the cache, fewer would wait for the weights */
    SLOT = MOST_TILES * LANES, /* a vector of channels for each of those tiles */
};

/* In 16 bits, an input is no larger than LARGEST_VALUE, and the weights of one sum add up to WEIGHTS_TOTAL in size.
 * Even once they are rounded, the product is below 2^31, so no sum overflows. This split errs least on pages. */
#define LARGEST_VALUE 16383.F
#define WEIGHTS_TOTAL 130000.F

/* out[tile][:] = units * the sum over channels k of in[tile][k] * weights[k][:]
 * The tiles' vectors of channels are adjacent. The next vector of channels lies a step further on, in `in` and in
 * `out`. A vector of the weights holds two values of k. */
typedef struct integer_product {
    const int16_t *in, *weights;
    const float *units;
    float *out;
    ptrdiff_t tiles, channels, pitch, step;
    /* Weights that are needed soon, to fetch meanwhile at so many bytes a step. The address may pass their end. */
    uintptr_t upcoming, upcoming_step;
} integer_product;

SPECIALISED void integer_block(integer_product *p, ptrdiff_t tile, int tiles, int vectors)
{
    ivec sums[MOST_SUMS], w[MOST_VECTORS];
    UNROLL (i, tiles * vectors)
        sums[i] = (ivec){0};
    const int16_t *weights = p->weights, *in = p->in + tile * LANES;
    ptrdiff_t left = p->channels;
    do {
        UNROLL (pair, LANES / 2) {
            if (2 * pair == LEAST_DEPTH && left <= LEAST_DEPTH)
                break;
            UNROLL (v, vectors)
                w[v] = weights_load(weights + 2 * (pair * vectors + v) * LANES);
            UNROLL (i, tiles * vectors)
                sums[i] = pairs_multiply_add(pair_splat(in + i / vectors * LANES + 2 * pair), w[i % vectors], sums[i]);
        }
        weights += LANES * vectors * LANES;
        in += p->step;
        UNROLL (line, FETCH_LINES) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            __builtin_prefetch((const void *)(p->upcoming + line * CONV_ALIGNMENT));
        p->upcoming += p->upcoming_step;
    } while ((left -= LANES) > 0);
    UNROLL (v, vectors) {
        const vec unit = vec_load(p->units + v * LANES);
        UNROLL (i, tiles)
            vec_store(p->out + v * p->step + (tile + i) * LANES, vec_of_sums(sums[i * vectors + v]) * unit);
    }
}

/* Does the first panel, and moves on to the next. */
SPECIALISED void integer_panel(integer_product *p, int vectors)
{
    /* These products need a register more than floats do, between their multiplication and their addition. */
    const int most = vectors == MOST_VECTORS && REGISTERS < 32 ? 3 : MOST_ROWS;
    ptrdiff_t tile = 0;
    for (; tile + most <= p->tiles; tile += most)
        integer_block(p, tile, most, vectors);
    UNROLL (left, most) {
        if (left > 0 && tile + left == p->tiles)
            integer_block(p, tile, left, vectors);
    }
    p->weights += (p->channels + LANES - 1) / LANES * LANES * vectors * LANES;
    p->units += vectors * LANES;
    p->out += vectors * p->step;
    p->pitch -= vectors * LANES;
}

SPECIALISED void multiply_integers(integer_product p)
{
    while (p.pitch > 0) {
        const int vectors = panel_vectors(0, p.pitch);
        if (vectors == 1)
            integer_panel(&p, 1);
        else if (vectors == 2)
            integer_panel(&p, 2);
        else
            integer_panel(&p, 3);
    }
}

#endif
