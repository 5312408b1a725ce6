/* Colour conversion of runs of 8-bit pixels. Every level gives the same bytes. */
#ifndef KERNELS_COLOR_H
#define KERNELS_COLOR_H

#include <stdint.h>

enum { GREY_SHIFT = 15, CHANNEL_OPAQUE = -1 };

/* Grey is (bias + the weighted sum of the first three channels) >> GREY_SHIFT. */
typedef struct grey_rule {
    int16_t weights[3], bias;
} grey_rule;

/* From pixels of 3 or 4 channels. */
typedef void to_grey_kernel(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out);
to_grey_kernel to_grey_scalar, to_grey_avx2, to_grey_neon;

/* Output channel c is input channel from[c], or 255 for CHANNEL_OPAQUE. */
typedef void reorder_kernel(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out,
                            int out_channels);
reorder_kernel reorder_scalar, reorder_avx2, reorder_neon;

#endif
