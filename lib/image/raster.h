/* What the image routines read and write: a borrowed rectangle of 8-bit or float samples. */
#ifndef IMAGE_RASTER_H
#define IMAGE_RASTER_H

#include "core/image.h"

/* 1 to 4 interleaved channels. A routine never writes to its source, and source and target do not overlap. */
typedef struct raster {
    void *data;
    int width, height, channels;
    size_t stride;     /* bytes from one row to the next */
    ocrprep_type type; /* OCRPREP_UINT8 or OCRPREP_FLOAT32 */
} raster;

static inline size_t raster_pixel_size(raster image)
{
    return (size_t)image.channels * (image.type == OCRPREP_FLOAT32 ? sizeof(float) : 1);
}

static inline void *raster_row(raster image, int y)
{
    return (uint8_t *)image.data + (size_t)y * image.stride;
}

/* With no padding between rows. */
static inline raster raster_packed(void *data, int width, int height, int channels, ocrprep_type type)
{
    raster image = {data, width, height, channels, 0, type};
    image.stride = raster_pixel_size(image) * width;
    return image;
}

static inline raster raster_of_view(ocrprep_view view)
{
    return (raster){(void *)view.pixels, view.width, view.height, view.channels, view.stride, OCRPREP_UINT8};
}

static inline raster raster_of_image(ocrprep_image *image)
{
    return raster_packed(image->pixels, image->width, image->height, image->channels, OCRPREP_UINT8);
}

/* The rectangle must lie inside the raster. */
static inline raster raster_part(raster image, int x, int y, int width, int height)
{
    void *first = (uint8_t *)raster_row(image, y) + raster_pixel_size(image) * x;
    return (raster){first, width, height, image.channels, image.stride, image.type};
}

/* The first four, and their numbers, are OpenCV's. */
typedef enum image_filter {
    FILTER_NEAREST,
    FILTER_LINEAR,
    FILTER_CUBIC,
    FILTER_AREA,
    FILTER_ANTIALIAS, /* Pillow's bilinear: a triangle that widens as the image shrinks */
} image_filter;

#endif
