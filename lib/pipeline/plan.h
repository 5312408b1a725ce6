/* What the steps come down to: a list of a few kinds of operation, each with the shape of its result. Steps build a
 * plan with the functions here; running, mapping back, explaining and exporting only read it. */
#ifndef PIPELINE_PLAN_H
#define PIPELINE_PLAN_H

#include "core/buffer.h"
#include "image/color.h"
#include "image/normalize.h"
#include "image/warp.h"
#include "pipeline/arg_extreme.h"
#include "pipeline/quantity.h"

/* Limits on the result of any step. */
#define PLAN_MAX_SIDE (1 << 20)
#define PLAN_MAX_VALUES (1 << 30)

typedef struct extent {
    quantity width, height;
} extent;

static inline bool extent_is_known(extent size)
{
    return is_known(size.width) && is_known(size.height);
}

typedef struct plan_shape {
    extent size;
    int channels;
    ocrprep_type type;
    bool planar;  /* CHW */
    bool batched; /* has an axis of 1 in front */
    /* After argmin or argmax it is no image: only `type` and these sides hold. Otherwise the rank is 0. */
    int reduced_rank;
    quantity reduced[4];
} plan_shape;

/* Returns the rank. */
int plan_shape_sides(const plan_shape *shape, quantity sides[4]);
/* Adds, for example, "float32 [1, 3, ?, ?]". */
void plan_shape_describe(const plan_shape *shape, buffer *out);

typedef enum operation_kind {
    OP_RESIZE,
    OP_CROP,
    OP_PAD,
    OP_WARP,
    OP_REORDER, /* picks channels */
    OP_GREY,
    OP_NORMALIZE, /* writes either layout */
    OP_MEAN_IMAGE,
    OP_SIGMOID,
    OP_THRESHOLD,
    OP_DILATE, /* 2 x 2, reaching left and up */
    OP_CAST,
    OP_PERMUTE,
    OP_BATCH,
    OP_ARG_EXTREME,
} operation_kind;

typedef struct operation {
    operation_kind kind;
    size_t step; /* the index of the step that it came from */
    plan_shape result;
    union {
        struct {
            image_filter filter;
            quantity factor_x, factor_y; /* both 0 to stretch from size to size */
        } resize;
        struct {
            quantity left, top; /* of the smaller rectangle in the larger */
            double fill[4];
        } frame;
        struct {
            homography to_source;
            warp_options options;
        } warp;
        int from[4];
        channel_order order;
        float level;
        normalize_rule rule;
        struct {
            const float *planes; /* borrowed from the step */
            float std[4];
        } mean;
        struct {
            arg_extreme_rule rule; /* its axis is not negative */
            bool narrow;
        } extreme;
    };
} operation;

/* Quantities point into `terms`, so a plan is never moved or copied. */
typedef struct plan {
    plan_shape input;
    struct {
        operation *items;
        size_t count, capacity;
    } operations;
    term_list terms;
    size_t step; /* the one being added */
} plan;

/* A size of 0 x 0 is left open. */
void plan_begin(plan *work, int width, int height, int channels, ocrprep_type type);
void plan_free(plan *work);

/* What the operation at `index` is given; at the count of operations, the plan's result. */
static inline const plan_shape *plan_shape_before(const plan *work, size_t index)
{
    return index == 0 ? &work->input : &work->operations.items[index - 1].result;
}

static inline plan_shape plan_result(const plan *work)
{
    return *plan_shape_before(work, work->operations.count);
}

/* Each appends what it needs, which may be nothing, and refuses what is known to be wrong. */

ocrprep_status plan_resize(plan *work, extent size, image_filter filter, ocrprep_error *error);
/* To `size`, with samples 1 / factor apart. */
ocrprep_status plan_resize_by(plan *work, extent size, quantity factor_x, quantity factor_y, image_filter filter,
                              ocrprep_error *error);
ocrprep_status plan_crop(plan *work, quantity left, quantity top, extent size, ocrprep_error *error);
/* Puts the image at (left, top) on a canvas of `size`. */
ocrprep_status plan_pad(plan *work, quantity left, quantity top, extent size, const double fill[4],
                        ocrprep_error *error);
ocrprep_status plan_warp(plan *work, const homography *to_source, extent size, warp_options options,
                         ocrprep_error *error);
/* As color_reorder(). */
ocrprep_status plan_reorder(plan *work, const int *from, int channels, ocrprep_error *error);
ocrprep_status plan_grey(plan *work, channel_order order, ocrprep_error *error);
ocrprep_status plan_normalize(plan *work, const normalize_rule *rule, bool planar, ocrprep_error *error);
/* `mean` is float32 [channels, height, width]. */
ocrprep_status plan_mean_image(plan *work, const ocrprep_tensor *mean, const double std[4], ocrprep_error *error);
ocrprep_status plan_sigmoid(plan *work, ocrprep_error *error);
ocrprep_status plan_threshold(plan *work, float level, ocrprep_error *error);
ocrprep_status plan_dilate(plan *work, ocrprep_error *error);
ocrprep_status plan_cast(plan *work, ocrprep_type type, ocrprep_error *error);
ocrprep_status plan_permute(plan *work, ocrprep_error *error);
ocrprep_status plan_batch(plan *work, ocrprep_error *error);
ocrprep_status plan_arg_extreme(plan *work, arg_extreme_rule rule, bool narrow, ocrprep_error *error);

#endif
