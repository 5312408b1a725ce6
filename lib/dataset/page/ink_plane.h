/* A crop as amounts of ink, from 0 on its paper to 1 in its strokes, whatever their colours. */
#ifndef DATASET_PAGE_INK_PLANE_H
#define DATASET_PAGE_INK_PLANE_H

#include "core/error.h"
#include "image/raster.h"

typedef struct ink_plane {
    float *values; /* row by row; released by free() */
    int width, height;
} ink_plane;

typedef struct crop_colours {
    float paper[3], ink[3];
} crop_colours;

static inline size_t plane_size(ink_plane plane)
{
    return (size_t)plane.width * plane.height;
}

static inline raster plane_raster(ink_plane plane)
{
    return raster_packed(plane.values, plane.width, plane.height, 1, OCRPREP_FLOAT32);
}

ocrprep_status plane_new(int width, int height, ink_plane *plane, ocrprep_error *error);
/* Fills a plane of the crop's size. The paper is the commoner colour. */
crop_colours plane_from_crop(const ocrprep_image *crop, ink_plane plane);
/* A Gaussian blur in place, with `sigma` in pixels. `spare` has room for the plane's values. */
void plane_blur(ink_plane plane, float sigma, float *spare);
float plane_sum(ink_plane plane);
/* The mean width of its strokes, in pixels. */
float plane_stroke_width(ink_plane plane);
/* How many strokes a column of pixels crosses, on average over those that cross any. */
float plane_strokes_across(ink_plane plane);
/* The value that so many of its pixels exceed. */
float plane_level_for_area(ink_plane plane, float area);

#endif
