/* Resizing, with OpenCV's arithmetic. */
#ifndef IMAGE_RESIZE_H
#define IMAGE_RESIZE_H

#include "core/threads.h"
#include "image/raster.h"

/* Stretches the source over the target, which has the same channels and type. */
ocrprep_status resize(raster source, raster target, image_filter filter, ocrprep_error *error);
/* The same, into a new image. */
ocrprep_status image_resize(ocrprep_view source, int width, int height, image_filter filter, ocrprep_image **image,
                            ocrprep_error *error);

typedef struct resize_spec {
    int source_width, source_height;
    int width, height;
    int channels;
    ocrprep_type type;
    image_filter filter;
    /* 0 to stretch from size to size. Otherwise samples lie 1 / factor apart, and the side is resize_side()'s. */
    double factor_x, factor_y;
} resize_spec;

/* The side that a factor gives: it may be 0, and is at most INT_MAX. */
int resize_side(int side, double factor);

/* The tables for one resize. Running a plan leaves it unchanged, so threads may share it. */
typedef struct resize_plan resize_plan;

ocrprep_status resize_plan_new(const resize_spec *spec, resize_plan **plan, ocrprep_error *error);
void resize_plan_free(resize_plan *plan);

typedef struct row_range {
    int top, count;
} row_range;

/* The source rows that these output rows are made from. */
row_range resize_source_rows(const resize_plan *plan, row_range output);

/* Makes target.height output rows, from row `target_top` on. The first row of `source` is the source's row
 * `source_top`, and it holds at least those that resize_source_rows() names. Pixels do not depend on how the rows are
 * shared out. */
ocrprep_status resize_rows(const resize_plan *plan, raster source, int source_top, raster target, int target_top,
                           ocrprep_error *error);

/* The whole of a resize, in strips on the pool's idle threads. The pool may be NULL. */
ocrprep_status resize_whole(const resize_spec *spec, raster source, raster target, thread_pool *pool,
                            ocrprep_error *error);

#endif
