/* Colour conversion of runs of 8-bit pixels. Every level gives the same bytes. */
#ifndef KERNELS_COLOR_H
#define KERNELS_COLOR_H

#include <stddef.h>
#include <stdint.h>

enum { GREY_SHIFT = 15, CHANNEL_OPAQUE = -1 };

/* Grey is (bias + the weighted sum of the first three channels) >> GREY_SHIFT. */
typedef struct grey_rule {
    int16_t weights[3], bias;
} grey_rule;

/* From pixels of 3 or 4 channels. */
typedef void to_grey_kernel(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out);
to_grey_kernel to_grey_scalar;

/* Output channel c is input channel from[c], or 255 for CHANNEL_OPAQUE. */
typedef void reorder_kernel(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out,
                            int out_channels);
reorder_kernel reorder_scalar;

/* A 4:2:0 frame: each U and V sample serves a block of 2 x 2 pixels. */
typedef struct yuv_planes {
    const uint8_t *y, *u, *v;
    size_t y_stride, chroma_stride;
    int chroma_step; /* 1 for separate planes; 2 where U and V alternate in one */
} yuv_planes;

/* With y = luma * max(0, Y - black) + bias, u = U - 128 and v = V - 128, red is (y + red_v * v) >> shift, and so on. */
typedef struct yuv_rule {
    int black, luma, red_v, green_u, green_v, blue_u, bias, shift;
} yuv_rule;

/* BT.601 in video range, as OpenCV has it; and MNN's coarser full range. */
#define YUV_VIDEO_RANGE ((yuv_rule){16, 1220542, 1673527, -409993, -852492, 2116026, 1 << 19, 20})
#define YUV_MNN ((yuv_rule){0, 64, 73, -25, -37, 130, 0, 6})

/* Converts `count` pixels to RGB, from (x, y) rightwards. */
typedef void yuv_row_kernel(const yuv_rule *rule, const yuv_planes *frame, int x, int y, int count, uint8_t *rgb);
yuv_row_kernel yuv_row_scalar;

#endif
