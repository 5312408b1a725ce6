/* The matrix product under every vector convolution. Part of conv_vector.h. */
#ifndef KERNELS_CONV_PRODUCT_H
#define KERNELS_CONV_PRODUCT_H

#include <math.h>

#include "kernels/conv.h"
#include "kernels/inline.h"

enum {
    MOST_SUMS = 12, /* with the weights and one input, they fill AVX2's sixteen registers */
    MOST_VECTORS = 3,
    MOST_TERMS = 4,
    DEPTH_STEP = 4,  /* without an ending, a product's depth is a multiple of this */
    FETCH_LINES = 3, /* cache lines that are fetched ahead in each such step */
};

/* What a convolution does to its sums. */
typedef struct ending {
    const float *bias;
    float floor;
} ending;

/* A sum of matrix products: out[row][:] = sum over terms t and k < depth of in[t][row][k] * weights[t][k][:] */
typedef struct matrix_sum {
    int terms;
    const float *in[MOST_TERMS];
    const float *weights[MOST_TERMS]; /* in panels */
    float *out;
    ptrdiff_t rows, depth;
    ptrdiff_t in_step, pitch; /* floats in a row of `in`, and of `out` */
    /* Weights that are needed soon, to fetch meanwhile at so many bytes a step. The address may pass their end. */
    uintptr_t upcoming, upcoming_step;
} matrix_sum;

static inline float layer_floor(const conv_layer *layer)
{
    return layer->relu ? 0 : -INFINITY;
}

/* A matrix of weights is stored as panels of whole columns. This is the width, in vectors, of the one at `column`. */
static inline int panel_vectors(ptrdiff_t column, ptrdiff_t pitch)
{
    ptrdiff_t left = (pitch - column) / LANES;
    return left == 4 ? 2 : left > MOST_VECTORS ? MOST_VECTORS : (int)left;
}

/* Where the vector at row `k` and `column` lies in such a matrix. */
static inline ptrdiff_t panel_index(ptrdiff_t k, ptrdiff_t column, ptrdiff_t depth, ptrdiff_t pitch)
{
    for (ptrdiff_t first = 0, width;; first += width) {
        width = panel_vectors(first, pitch) * LANES;
        if (column < first + width)
            return first * depth + k * width + column - first;
    }
}

SPECIALISED void add_outer_product(vec *sums, const float *in, ptrdiff_t in_step, const float *weights, int rows,
                                   int vectors)
{
    vec w[MOST_VECTORS];
    UNROLLED
    for (int v = 0; v < vectors; v++)
        w[v] = vec_load(weights + v * LANES);
    UNROLLED
    for (int row = 0; row < rows; row++) {
        vec value = vec_splat(in[row * in_step]);
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[row * vectors + v] = vec_fma(value, w[v], sums[row * vectors + v]);
    }
}

SPECIALISED void fetch_upcoming(matrix_sum *p)
{
    UNROLLED
    for (int line = 0; line < FETCH_LINES; line++)
        __builtin_prefetch((const void *)(p->upcoming + line * CONV_ALIGNMENT)); // NOLINT(performance-no-int-to-ptr)
    p->upcoming += p->upcoming_step;
}

/* The block of `rows` x `vectors` sums at (`row`, `column`). */
SPECIALISED void multiply_block(matrix_sum *p, const ending *end, ptrdiff_t row, ptrdiff_t column, int rows,
                                int vectors)
{
    const int step = end ? 1 : DEPTH_STEP;
    vec sums[MOST_SUMS];
    UNROLLED
    for (int i = 0; i < rows * vectors; i++)
        sums[i] = end ? vec_load(end->bias + column + i % vectors * LANES) : vec_splat(0);
    int term = 0;
    do {
        const float *in = p->in[term] + row * p->in_step;
        const float *weights = p->weights[term] + column * p->depth;
        const float *last = in + p->depth;
        do {
            UNROLLED
            for (int k = 0; k < step; k++, weights += vectors * LANES)
                add_outer_product(sums, in++, p->in_step, weights, rows, vectors);
            if (!end)
                fetch_upcoming(p);
        } while (in < last);
    } while (++term < p->terms);
    float *out = p->out + row * p->pitch + column;
    UNROLLED
    for (int i = 0; i < rows * vectors; i++)
        vec_store(out + i / vectors * p->pitch + i % vectors * LANES,
                  end ? vec_max(sums[i], vec_splat(end->floor)) : sums[i]);
}

SPECIALISED void multiply_panel(matrix_sum *p, const ending *end, ptrdiff_t column, int vectors)
{
    const int most = vectors == MOST_VECTORS ? 4 : 6;
    ptrdiff_t row = 0;
    for (; row + most <= p->rows; row += most)
        multiply_block(p, end, row, column, most, vectors);
    if (row + 3 <= p->rows) {
        multiply_block(p, end, row, column, 3, vectors);
        row += 3;
    }
    if (row + 2 == p->rows)
        multiply_block(p, end, row, column, 2, vectors);
    else if (row + 1 == p->rows)
        multiply_block(p, end, row, column, 1, vectors);
}

/* `end` may be NULL. */
SPECIALISED void multiply(matrix_sum *p, const ending *end)
{
    for (ptrdiff_t column = 0, vectors; column < p->pitch; column += vectors * LANES) {
        vectors = panel_vectors(column, p->pitch);
        if (vectors == 1)
            multiply_panel(p, end, column, 1);
        else if (vectors == 2)
            multiply_panel(p, end, column, 2);
        else
            multiply_panel(p, end, column, 3);
    }
}

#endif
