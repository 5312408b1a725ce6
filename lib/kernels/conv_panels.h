/* How a matrix of weights is laid out, and what else the methods of convolution share. Part of conv_vector.h. */
#ifndef KERNELS_CONV_PANELS_H
#define KERNELS_CONV_PANELS_H

#include <math.h>

#include "kernels/conv.h"
#include "kernels/inline.h"

enum {
    MOST_VECTORS = 3, /* in the width of a panel */
    LEAST_DEPTH = 8,  /* a wider vector of channels is left at this many if the rest are spare */
};

/* The least value of an output. */
static inline float floor_of(bool relu)
{
    return relu ? 0 : -INFINITY;
}

/* A matrix of weights is stored as panels of whole columns. This is the width, in vectors, of the one at `column`. */
static inline int panel_vectors(ptrdiff_t column, ptrdiff_t pitch)
{
    ptrdiff_t left = (pitch - column) / LANES;
    return left % 2 == 0 ? 2 : left > MOST_VECTORS ? MOST_VECTORS : (int)left;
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

/* Stands in for a largest value of 0, which cannot be scaled. */
#define NEGLIGIBLE 1e-15F

/* Adding this to a number under 2^22 in size rounds it, and leaves the whole number in the float's last bits. */
#define ROUNDER 0x1.8p23F

#endif
