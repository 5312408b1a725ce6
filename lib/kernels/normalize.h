/* The one arithmetic that turns samples into a network's floats. Every level gives the same bits. */
#ifndef KERNELS_NORMALIZE_H
#define KERNELS_NORMALIZE_H

#include <stddef.h>
#include <stdint.h>

/* Output channel c is (pixel[from[c]] - mean[c]) * alpha[c] + beta[c], each operation rounded to float. */
typedef struct normalize_rule {
    int channels; /* of the output, 1 to 4 */
    int from[4];  /* {0, 1, 2, 3} keeps the order, {2, 1, 0} swaps red and blue, {0, 0, 0} repeats grey */
    float mean[4], alpha[4], beta[4];
} normalize_rule;

static inline float normalize_value(const normalize_rule *rule, int channel, float value)
{
    return (value - rule->mean[channel]) * rule->alpha[channel] + rule->beta[channel];
}

/* Takes `count` pixels of `channels` bytes. The output's planes are `plane_stride` floats apart; with 0 it is
 * interleaved. */
typedef void normalize_kernel(const normalize_rule *rule, const uint8_t *pixels, int channels, int count, float *out,
                              size_t plane_stride);
normalize_kernel normalize_scalar;

#endif
