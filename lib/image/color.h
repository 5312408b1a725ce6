/* Colour conversion, with OpenCV's arithmetic. Source and target have the same size and type. */
#ifndef IMAGE_COLOR_H
#define IMAGE_COLOR_H

#include "image/raster.h"
#include "kernels/color.h"

/* The weights of BT.601 luma, in units of 2 ^ -GREY_SHIFT. */
enum { GREY_RED = 9798, GREY_GREEN = 19235, GREY_BLUE = 3735 };

/* What color_to_grey() makes of one grey or RGB pixel. */
static inline int pixel_grey(const uint8_t *pixel, int channels)
{
    if (channels < 3)
        return pixel[0];
    return (GREY_RED * pixel[0] + GREY_GREEN * pixel[1] + GREY_BLUE * pixel[2] + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT;
}

typedef enum channel_order { ORDER_RGB, ORDER_BGR } channel_order;

/* From 3 or 4 channels to 1. A source of 1 channel is copied. */
void color_to_grey(raster source, channel_order order, raster target);

/* Target channel c becomes source channel from[c], or 255 where that is -1. So {2, 1, 0} swaps red and blue, and
 * {0, 0, 0} makes RGB of grey. */
void color_reorder(raster source, const int *from, raster target);

/* A new image of 1 or 3 channels, from one that is grey or RGB, with or without alpha, which is ignored. */
ocrprep_status image_with_channels(ocrprep_view source, int channels, ocrprep_image **image, ocrprep_error *error);

#endif
