/* Steps that change the frame around the pixels: cropping, padding and warping. */
#include "pipeline/step.h"

#include <string.h>

static ocrprep_status lower_crop(const step_values *v, plan *work, ocrprep_error *error)
{
    return plan_crop(work, known(v->offset_w), known(v->offset_h), (extent){known(v->width), known(v->height)}, error);
}

static ocrprep_status lower_center_crop(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size, target = {known(v->width), known(v->height)};
    quantity left = q_floor(q_divide(q_subtract(size.width, target.width), known(2)));
    quantity top = q_floor(q_divide(q_subtract(size.height, target.height), known(2)));
    return plan_crop(work, left, top, target, error);
}

/* `left` and `top` are 0 in the steps that have no such parameters. */
static ocrprep_status pad_to(const step_values *v, plan *work, extent canvas, ocrprep_error *error)
{
    double fill[4];
    TRY(per_channel("value", &v->value, work, fill, error));
    return plan_pad(work, known(v->left), known(v->top), canvas, fill, error);
}

static ocrprep_status lower_pad(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    extent canvas = {q_add(size.width, known(v->left + v->right)), q_add(size.height, known(v->top + v->bottom))};
    return pad_to(v, work, canvas, error);
}

static ocrprep_status lower_pad_to_size(const step_values *v, plan *work, ocrprep_error *error)
{
    if (v->width == -1 || v->height == -1)
        return pad_to(v, work, plan_result(work).size, error);
    return pad_to(v, work, (extent){known(v->width), known(v->height)}, error);
}

static ocrprep_status lower_pad_to_width(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    return pad_to(v, work, (extent){q_max(size.width, known(v->width)), size.height}, error);
}

static ocrprep_status lower_stride_pad(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    extent canvas = {q_multiple(size.width, v->stride, q_ceil), q_multiple(size.height, v->stride, q_ceil)};
    return pad_to(v, work, canvas, error);
}

static ocrprep_status lower_warp_affine(const step_values *v, plan *work, ocrprep_error *error)
{
    if (v->matrix.count != 6)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "matrix has %d numbers; it needs 2 rows of 3", v->matrix.count);
    if (v->interp == FILTER_ANTIALIAS)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "interp is antialias, which is only for resizing");
    homography forward = {{[8] = 1}}, to_source;
    memcpy(forward.m, v->matrix.at, 6 * sizeof(double));
    if (!homography_invert(&forward, &to_source))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "matrix is singular, so it has no inverse");
    warp_options options = {v->interp, v->border_mode};
    TRY(per_channel("border_value", &v->value, work, options.fill, error));
    return plan_warp(work, &to_source, (extent){known(v->width), known(v->height)}, options, error);
}

const step_kind frame_steps[] = {
    {"crop", NULL, lower_crop, ROLE_SPATIAL,
     PARAMETERS(PIXELS(offset_w, "0", 0), PIXELS(offset_h, "0", 0), PIXELS(width, REQUIRED, 1),
                PIXELS(height, REQUIRED, 1))},
    {"center_crop", NULL, lower_center_crop, ROLE_SPATIAL,
     PARAMETERS(PIXELS(width, REQUIRED, 1), PIXELS(height, REQUIRED, 1))},
    {"pad", NULL, lower_pad, ROLE_SPATIAL,
     PARAMETERS(PIXELS(top, "0", 0), PIXELS(bottom, "0", 0), PIXELS(left, "0", 0), PIXELS(right, "0", 0),
                NUMBERS(value, "0"))},
    {"pad_to_size", NULL, lower_pad_to_size, ROLE_SPATIAL,
     PARAMETERS(PIXELS(width, REQUIRED, -1), PIXELS(height, REQUIRED, -1), NUMBERS(value, "0")), TAKES_ANY_LAYOUT},
    {"pad_to_width", NULL, lower_pad_to_width, ROLE_SPATIAL,
     PARAMETERS(PIXELS(width, REQUIRED, 1), NUMBERS(value, "0")), TAKES_ANY_LAYOUT},
    {"stride_pad", NULL, lower_stride_pad, ROLE_SPATIAL, PARAMETERS(PIXELS(stride, REQUIRED, 1), NUMBERS(value, "0"))},
    {"warp_affine", NULL, lower_warp_affine, ROLE_SPATIAL,
     PARAMETERS(NUMBERS(matrix, REQUIRED), PIXELS(width, REQUIRED, 1), PIXELS(height, REQUIRED, 1), INTERP("linear"),
                {FIELD(border_mode), PARAMETER_NUMBERED, "constant",
                 CHOICES("constant", "replicate", "reflect", "wrap", "reflect_101")},
                {"border_value", offsetof(step_values, value), PARAMETER_NUMBERS, "0"})},
    {0},
};
