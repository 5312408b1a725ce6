/* Interpolating an image at arbitrary positions, in float. Every level gives the same bytes. */
#ifndef KERNELS_SAMPLE_H
#define KERNELS_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/color.h"

/* What lies beyond the edge of "abc". The numbers are OpenCV's. */
typedef enum border_mode {
    BORDER_CONSTANT,
    BORDER_REPLICATE,   /* aaa|abc */
    BORDER_REFLECT,     /* cba|abc */
    BORDER_WRAP,        /* abc|abc */
    BORDER_REFLECT_101, /* cb|abc */
} border_mode;

/* Positions are held within this of 0, so that taps have int indexes. NaN counts as the low end. */
#define POSITION_LIMIT 5e8F
#define OPENCV_CUBIC (-0.75F)

typedef struct sampler {
    const uint8_t *pixels;
    int width, height, channels;
    size_t stride;
    bool is_float;
    const yuv_planes *yuv; /* if set, the pixels are this frame's, as the 3 channels that YUV_MNN gives */
    int taps;              /* along each axis: 1 nearest, 2 linear, 4 cubic */
    float cubic_a;
    bool ties_up; /* how a half is rounded, in a result or a nearest position; otherwise to even */
    border_mode border;
    uint8_t fill[4 * sizeof(float)]; /* one pixel */
} sampler;

/* Writes the `count` pixels at (x[i], y[i]). Whole coordinates are pixel centres. */
typedef void sample_kernel(const sampler *source, const float *x, const float *y, int count, void *out);
sample_kernel sample_scalar;

/* A row of a warp: pixel i lies at (start[0] + i step[0], start[1] + i step[1]) / (start[2] + i step[2]). */
typedef struct projected_row {
    float start[3], step[3];
} projected_row;

enum { POSITIONS_SLACK = 16 };

/* The positions of `count` pixels from pixel `first` on. The arrays' lengths are a multiple of POSITIONS_SLACK. */
typedef void project_kernel(const projected_row *row, int first, int count, float *x, float *y);
project_kernel project_scalar;

/* Moves each position to the nearest within 0 to right and 0 to bottom, and notes (0 or 1) whether it moved. The arrays
 * have the same slack. */
typedef void confine_kernel(float *x, float *y, int count, float right, float bottom, uint8_t *moved);
confine_kernel confine_scalar;

/* Whether positions are held inside the image, with the last pixel reached as the far end of the last step. That gives
 * what the border would, without leaving the fast path. */
static inline bool sampler_clamps(const sampler *source)
{
    return source->border == BORDER_REPLICATE && source->taps <= 2 && !source->is_float;
}

enum { SAMPLER_LEAST_WIDTH = 16 };

/* The vector kernels take bytes, hold offsets in 32 bits, and read a little past a tap, so rows must not be tiny. */
static inline bool sampler_suits_vectors(const sampler *source)
{
    const size_t stride = source->yuv ? source->yuv->y_stride + source->yuv->chroma_stride : source->stride;
    return !source->is_float && source->channels != 2 && source->width >= SAMPLER_LEAST_WIDTH &&
           stride <= (size_t)INT32_MAX / source->height;
}

/* Row y of a 3 x 3 matrix's output. */
projected_row project_row(const double matrix[9], int y);

/* Copies the square of taps whose top left is (left, top), with the border applied. */
void sample_fetch(const sampler *source, int left, int top, uint8_t *patch, size_t patch_stride);

/* These are macros so that floats and vectors of floats get the very same operations. */

/* Sets w to the weights of the taps at -1, 0, 1 and 2, for a position t between 0 and 1. */
#define CUBIC_WEIGHTS(t, a, w)                                                                               \
    ((w)[0] = (a) * (t) * ((1 - (t)) * (1 - (t))), (w)[1] = (((a) + 2) * (t) - ((a) + 3)) * ((t) * (t)) + 1, \
     (w)[3] = (a) * (1 - (t)) * ((t) * (t)), (w)[2] = 1 - (w)[0] - (w)[1] - (w)[3])
#define CUBIC_BLEND(v, w) (((v)[0] * (w)[0] + (v)[1] * (w)[1]) + ((v)[2] * (w)[2] + (v)[3] * (w)[3]))
#define LINEAR_BLEND(v, w) ((v)[0] + ((v)[1] - (v)[0]) * (w)[1])

#endif
