/* Resizing rows of floats. Taps come in pairs, each summed before it is added, so every level gives the same bits. */
#ifndef KERNELS_RESIZE_FLOATS_H
#define KERNELS_RESIZE_FLOATS_H

#include <stddef.h>
#include <stdint.h>

enum { FLOATS_SLACK = 15 }; /* a kernel may read this many floats past a row's last tap */

/* Sample c of output pixel x is the sum over t of weights[t][x] * row[first[x] + t][c]. */
typedef struct float_filter {
    int width, channels, taps;
    const int32_t *first; /* in rising order */
    const float *weights;
} float_filter;

/* Makes the output pixels from `x` on. */
typedef void filter_floats_kernel(const float_filter *filter, const float *row, float *out, int x);
filter_floats_kernel filter_floats_scalar;

/* Weighs `taps` rows into out[first] to out[count - 1]. */
typedef void blend_floats_kernel(const float *const *rows, const float *weights, int taps, float *out, size_t first,
                                 size_t count);
blend_floats_kernel blend_floats_scalar;

#endif
