/* Winograd's transforms along one axis, for 4 outputs of a filter with 3 taps. Part of conv_vector.h.
 *
 * Where the definition needs 12 products:
 * - Stride 1 needs 6. It is F(4, 3) on the points 0, ±1/√2, ±√2 and infinity, which magnify rounding errors a third as
 *   much as the usual ±1 and ±2.
 * - Stride 2 needs 9. The outer taps see only the even inputs, which is F(4, 2) on 0, 1, -1, infinity and 2. The middle
 *   tap sees only the odd inputs; they are transformed so that their products add to those of the first four points. */
#ifndef KERNELS_CONV_TRANSFORMS_H
#define KERNELS_CONV_TRANSFORMS_H

#include "kernels/conv.h"
#include "kernels/inline.h"

#define ROOT_TWO 1.41421356F
#define ROOT_HALF 0.70710678F

enum {
    TILE = CONV_BAND,
    MOST_VALUES = CONV_MOST_INPUTS,
    MOST_POINTS = 6,
    MATRICES = 6, /* transformed taps: one for each point, after one for the middle tap at stride 2 */
};

/* Value `point * stride` belongs to that point, and at stride 2 so does the next. */
SPECIALISED int values_at(int stride)
{
    return stride == 1 ? 6 : 9;
}

SPECIALISED int points_at(int stride)
{
    return stride == 1 ? 6 : 5;
}

SPECIALISED int matrix_of(int value, int stride)
{
    return stride == 1 ? value : value % 2 ? 0 : 1 + value / 2;
}

SPECIALISED vec scaled_add(float factor, vec v, vec sum)
{
    return vec_fma(vec_splat(factor), v, sum);
}

SPECIALISED void transform_taps(vec g0, vec g1, vec g2, vec out[MATRICES], int stride)
{
    if (stride == 1) {
        vec inner = scaled_add(0.5F, g2, g0), outer = scaled_add(2, g2, g0);
        out[0] = g0;
        out[1] = scaled_add(ROOT_HALF, g1, inner) * (-2.F / 3);
        out[2] = scaled_add(-ROOT_HALF, g1, inner) * (-2.F / 3);
        out[3] = scaled_add(ROOT_TWO, g1, outer) * (1.F / 6);
        out[4] = scaled_add(-ROOT_TWO, g1, outer) * (1.F / 6);
        out[5] = g2 * (2 * ROOT_TWO);
    } else {
        out[0] = g1;
        out[1] = g0 * 0.5F;
        out[2] = g0 + g2;
        out[3] = (g2 - g0) * (1.F / 3);
        out[4] = g2;
        out[5] = scaled_add(2, g2, g0) * (1.F / 18);
    }
}

SPECIALISED void transform_inputs(const vec *d, vec *out, int stride)
{
    if (stride == 1) {
        vec inner_even = scaled_add(-2, d[2], d[4]), inner_odd = scaled_add(-2, d[1], d[3]);
        vec outer_even = scaled_add(-0.5F, d[2], d[4]), outer_odd = scaled_add(-0.5F, d[1], d[3]);
        out[0] = scaled_add(-2.5F, d[2], d[0] + d[4]);
        out[1] = scaled_add(ROOT_HALF, inner_odd, inner_even);
        out[2] = scaled_add(-ROOT_HALF, inner_odd, inner_even);
        out[3] = scaled_add(ROOT_TWO, outer_odd, outer_even);
        out[4] = scaled_add(-ROOT_TWO, outer_odd, outer_even);
        out[5] = scaled_add(-2.5F, d[3], d[1] + d[5]);
    } else {
        vec outer = d[6] - d[2];
        vec inner = d[4] - d[6];
        out[0] = scaled_add(2, d[0] - d[4], outer);
        out[1] = d[1] - d[5];
        out[2] = scaled_add(2, d[2], inner);
        out[3] = d[5] + d[3];
        out[4] = scaled_add(2, d[2] - d[4], -inner);
        out[5] = d[5] - d[3];
        out[6] = scaled_add(-2, outer, d[8] - d[4]);
        out[7] = d[7] - d[3];
        out[8] = outer * 3; /* its rounding error counts most, so it is given the whole range */
    }
}

/* Output i is still to be multiplied by output_ratio() i times. */
SPECIALISED void transform_products(const vec *m, vec out[TILE], int stride)
{
    vec sum = m[1] + m[2];
    vec difference = m[1] - m[2];
    if (stride == 1) {
        vec sum2 = m[3] + m[4];
        vec difference2 = m[3] - m[4];
        out[0] = m[0] + sum + sum2;
        out[1] = scaled_add(2, difference2, difference);
        out[2] = scaled_add(4, sum2, sum);
        out[3] = scaled_add(8, difference2, difference) + m[5];
    } else {
        /* Points 1 and -1 come doubled, which spares their inputs a halving. */
        vec half_difference = difference * 0.5F;
        out[0] = scaled_add(0.5F, sum, m[0] + m[4]);
        out[1] = scaled_add(2, m[4], half_difference);
        out[2] = scaled_add(4, m[4], sum * 0.5F);
        out[3] = scaled_add(8, m[4], half_difference + m[3]);
    }
}

SPECIALISED float output_ratio(int stride)
{
    return stride == 1 ? ROOT_HALF : 1;
}

#endif
