/* Winograd's transforms along one axis, for 4 outputs of a filter with 3 taps. Part of conv_vector.h.
 *
 * They need 6 products where the definition needs 12. This is F(4, 3) on the points 0, ±1/√2, ±√2 and infinity, which
 * magnify rounding errors a third as much as the usual ±1 and ±2. */
#ifndef KERNELS_CONV_TRANSFORMS_H
#define KERNELS_CONV_TRANSFORMS_H

#include "kernels/conv.h"
#include "kernels/inline.h"

#define ROOT_TWO 1.41421356F
#define ROOT_HALF 0.70710678F

enum { TILE = CONV_BAND, POINTS = TILE + 2, TILE_POINTS = POINTS * POINTS };

SPECIALISED vec scaled_add(float factor, vec v, vec sum)
{
    return vec_fma(vec_splat(factor), v, sum);
}

SPECIALISED void transform_taps(vec g0, vec g1, vec g2, vec out[POINTS])
{
    vec inner = scaled_add(0.5F, g2, g0), outer = scaled_add(2, g2, g0);
    out[0] = g0;
    out[1] = scaled_add(ROOT_HALF, g1, inner) * (-2.F / 3);
    out[2] = scaled_add(-ROOT_HALF, g1, inner) * (-2.F / 3);
    out[3] = scaled_add(ROOT_TWO, g1, outer) * (1.F / 6);
    out[4] = scaled_add(-ROOT_TWO, g1, outer) * (1.F / 6);
    out[5] = g2 * (2 * ROOT_TWO);
}

SPECIALISED void transform_inputs(const vec d[POINTS], vec out[POINTS])
{
    vec inner_even = scaled_add(-2, d[2], d[4]), inner_odd = scaled_add(-2, d[1], d[3]);
    vec outer_even = scaled_add(-0.5F, d[2], d[4]), outer_odd = scaled_add(-0.5F, d[1], d[3]);
    out[0] = scaled_add(-2.5F, d[2], d[0] + d[4]);
    out[1] = scaled_add(ROOT_HALF, inner_odd, inner_even);
    out[2] = scaled_add(-ROOT_HALF, inner_odd, inner_even);
    out[3] = scaled_add(ROOT_TWO, outer_odd, outer_even);
    out[4] = scaled_add(-ROOT_TWO, outer_odd, outer_even);
    out[5] = scaled_add(-2.5F, d[3], d[1] + d[5]);
}

/* Output i is still to be multiplied by ROOT_HALF i times. */
SPECIALISED void transform_products(const vec m[POINTS], vec out[TILE])
{
    vec inner_sum = m[1] + m[2], inner_difference = m[1] - m[2];
    vec outer_sum = m[3] + m[4], outer_difference = m[3] - m[4];
    out[0] = m[0] + inner_sum + outer_sum;
    out[1] = scaled_add(2, outer_difference, inner_difference);
    out[2] = scaled_add(4, outer_sum, inner_sum);
    out[3] = scaled_add(8, outer_difference, inner_difference) + m[5];
}

#endif
