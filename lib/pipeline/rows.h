/* Rows of an image of any type and layout. A plan_shape, whose size is known, says what they hold. */
#ifndef PIPELINE_ROWS_H
#define PIPELINE_ROWS_H

#include "image/resize.h"
#include "pipeline/plan.h"

typedef struct rows {
    uint8_t *first;
    size_t stride;       /* bytes from one row to the next */
    size_t plane_stride; /* and from one plane to the next; 0 unless planar */
} rows;

static inline int shape_width(const plan_shape *shape)
{
    return (int)shape->size.width.value;
}

static inline int shape_height(const plan_shape *shape)
{
    return (int)shape->size.height.value;
}

/* The bytes of `count` rows with no padding, and such rows. */
size_t rows_size(const plan_shape *shape, int count);
rows rows_packed(void *data, const plan_shape *shape, int count);
/* The same rows, from pixel (x, y) on. */
rows rows_at(rows whole, const plan_shape *shape, int x, int y);
/* For the image routines: only of interleaved uint8 or float32. */
raster rows_raster(rows part, const plan_shape *shape, int count);

void rows_copy(rows source, rows target, const plan_shape *shape, int count);
/* Only of uint8, float32 or float64. */
void rows_fill(rows target, const plan_shape *shape, int width, int count, const double fill[4]);
/* The source has the target's rows and, unless they start at the top of the image, the one above. */
void rows_dilate(raster source, raster target);
/* Runs an operation that takes each pixel alone, on these rows of an image of shape `before`. */
void rows_convert(const operation *next, const plan_shape *before, rows source, rows target, row_range range);

#endif
