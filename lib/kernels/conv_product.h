/* The matrix product under every vector convolution. Part of conv_vector.h. */
#ifndef KERNELS_CONV_PRODUCT_H
#define KERNELS_CONV_PRODUCT_H

#include <math.h>

#include "kernels/conv.h"

/* Sums must stay in registers: loop bounds reach these functions as constants, and unroll. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 12")

/* Twelve sums, the weights and one input fill AVX2's sixteen registers. */
enum { MOST_SUMS = 12, MOST_VECTORS = 3 };

/* out[row][:] = sum over runs r and k < depth of in[r][row * in_step + k] * weights[r][k][:] */
typedef struct product {
    const float *in[3];
    ptrdiff_t in_step;
    ptrdiff_t depth;
    const float *weights;
    ptrdiff_t pitch; /* floats in a row of `weights` and of `out` */
    float *out;
    ptrdiff_t rows;
    /* Only for a whole convolution: */
    int runs;
    const float *bias;
    float floor;
} product;

static inline float layer_floor(const conv_layer *layer)
{
    return layer->relu ? 0 : -INFINITY;
}

INLINE void accumulate(vec sums[MOST_SUMS], const product *p, const float *in, const float *weights, int rows,
                       int vectors)
{
    ptrdiff_t k = 0;
    do {
        vec w[MOST_VECTORS];
        UNROLL
        for (ptrdiff_t v = 0; v < vectors; v++)
            w[v] = vec_load(weights + v * LANES);
        UNROLL
        for (int row = 0; row < rows; row++) {
            vec value = vec_splat(in[row * p->in_step + k]);
            UNROLL
            for (int v = 0; v < vectors; v++)
                sums[row * vectors + v] = vec_fma(value, w[v], sums[row * vectors + v]);
        }
        weights += p->pitch;
    } while (++k < p->depth);
}

/* The block of `rows` x `vectors` sums at (`row`, `column`). `whole` adds the layer's ending. */
INLINE void product_block(const product *p, ptrdiff_t row, ptrdiff_t column, int rows, int vectors, bool whole)
{
    vec sums[MOST_SUMS];
    UNROLL
    for (ptrdiff_t i = 0; i < rows * vectors; i++)
        sums[i] = whole ? vec_load(p->bias + column + i % vectors * LANES) : vec_splat(0);
    int run = 0;
    do {
        accumulate(sums, p, p->in[run] + row * p->in_step, p->weights + run * p->depth * p->pitch + column, rows,
                   vectors);
    } while (whole && ++run < p->runs);
    float *out = p->out + row * p->pitch + column;
    UNROLL
    for (ptrdiff_t i = 0; i < rows * vectors; i++) {
        vec sum = whole ? vec_max(sums[i], vec_splat(p->floor)) : sums[i];
        vec_store(out + i / vectors * p->pitch + i % vectors * LANES, sum);
    }
}

INLINE void product_columns(const product *p, ptrdiff_t column, int vectors, bool whole)
{
    int most = vectors == MOST_VECTORS ? 4 : 6;
    ptrdiff_t row = 0;
    for (; row + most <= p->rows; row += most)
        product_block(p, row, column, most, vectors, whole);
    switch (p->rows - row) {
    case 1:
        product_block(p, row, column, 1, vectors, whole);
        break;
    case 2:
        product_block(p, row, column, 2, vectors, whole);
        break;
    case 3:
        product_block(p, row, column, 3, vectors, whole);
        break;
    case 4:
        if (most > 4)
            product_block(p, row, column, 4, vectors, whole);
        break;
    case 5:
        if (most > 4)
            product_block(p, row, column, 5, vectors, whole);
        break;
    default:
        break;
    }
}

INLINE void multiply(const product *p, bool whole)
{
    for (ptrdiff_t column = 0; column < p->pitch;) {
        ptrdiff_t left = (p->pitch - column) / LANES;
        if (left == 1) {
            product_columns(p, column, 1, whole);
            column += LANES;
        } else if (left == 2 || left == 4) {
            product_columns(p, column, 2, whole);
            column += 2 * LANES;
        } else {
            product_columns(p, column, 3, whole);
            column += 3 * LANES;
        }
    }
}

#endif
