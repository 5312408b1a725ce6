/* ultra-infer's resizing steps. A size of -1 means "not given", as it does there. */
#include "pipeline/step.h"

#include <math.h>

static bool is_one(double scale)
{
    return fabs(scale - 1) < 1e-6;
}

static ocrprep_status resize_by_factors(plan *work, quantity x, quantity y, int interp, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    extent scaled = {q_round(q_multiply(size.width, x)), q_round(q_multiply(size.height, y))};
    return plan_resize_by(work, scaled, x, y, interp, error);
}

static quantity round_half_up(quantity side)
{
    return q_floor(q_add(side, known(0.5)));
}

static ocrprep_status resize_evenly(const step_values *v, plan *work, quantity factor, ocrprep_error *error)
{
    if (v->use_scale)
        return resize_by_factors(work, factor, factor, v->interp, error);
    extent size = plan_result(work).size;
    quantity (*rounded)(quantity) = v->ties_to_even ? q_round : round_half_up;
    extent scaled = {rounded(q_multiply(size.width, factor)), rounded(q_multiply(size.height, factor))};
    return plan_resize(work, scaled, v->interp, error);
}

static ocrprep_status lower_resize(const step_values *v, plan *work, ocrprep_error *error)
{
    if (is_one(v->scale_w) && is_one(v->scale_h))
        return OCRPREP_OK;
    if (v->width > 0 && v->height > 0) {
        extent size = plan_result(work).size, target = {known(v->width), known(v->height)};
        if (!v->use_scale)
            return plan_resize(work, target, v->interp, error);
        return plan_resize_by(work, target, q_float32(q_divide(target.width, size.width)),
                              q_float32(q_divide(target.height, size.height)), v->interp, error);
    }
    if (v->scale_w > 0 && v->scale_h > 0)
        return resize_by_factors(work, known(v->scale_w), known(v->scale_h), v->interp, error);
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "it needs width and height, or scale_w and scale_h, above 0");
}

static ocrprep_status lower_resize_by_short(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    quantity factor = q_divide(known(v->target_size), q_min(size.width, size.height));
    if (v->max_hw.count > 0) {
        extent most;
        TRY(height_and_width("max_hw", &v->max_hw, &most, error));
        factor = q_min(factor, q_min(q_divide(most.height, size.height), q_divide(most.width, size.width)));
    }
    return resize_evenly(v, work, factor, error);
}

static ocrprep_status lower_resize_by_long(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    quantity longest = q_max(size.width, size.height);
    if (v->target_size > 0)
        return resize_evenly(v, work, q_divide(known(v->target_size), longest), error);
    if (v->target_size == -1 && v->max_size > 0)
        return resize_evenly(v, work, q_min(q_divide(known(v->max_size), longest), known(1)), error);
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "it needs a target_size or a max_size above 0");
}

static ocrprep_status limit_side(plan *work, quantity side, int most, int least, int interp, ocrprep_error *error)
{
    if (most <= 0 && least <= 0)
        return OCRPREP_OK;
    quantity factor = least > 0 ? q_max(q_divide(known(least), side), known(1)) : known(1);
    if (most > 0)
        factor = q_choose(q_less(known(most), side), q_divide(known(most), side), factor);
    return resize_by_factors(work, factor, factor, interp, error);
}

static ocrprep_status lower_limit_short(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    return limit_side(work, q_min(size.width, size.height), v->max_short, v->min_short, v->interp, error);
}

static ocrprep_status lower_limit_long(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    return limit_side(work, q_max(size.width, size.height), v->max_long, v->min_long, v->interp, error);
}

static ocrprep_status lower_limit_by_stride(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    extent target = {q_max(q_multiple(size.width, v->stride, q_floor), known(v->stride)),
                     q_max(q_multiple(size.height, v->stride, q_floor), known(v->stride))};
    return plan_resize(work, target, v->interp, error);
}

const step_kind resize_steps[] = {
    {"resize", NULL, lower_resize, ROLE_SPATIAL,
     PARAMETERS(
         PIXELS(width, "-1", -1), PIXELS(height, "-1", -1), {FIELD(scale_w), PARAMETER_REAL, "-1", -1, PLAN_MAX_SIDE},
         {FIELD(scale_h), PARAMETER_REAL, "-1", -1, PLAN_MAX_SIDE}, INTERP("linear"), SWITCH(use_scale, "false"))},
    {"resize_by_short", NULL, lower_resize_by_short, ROLE_SPATIAL,
     PARAMETERS(PIXELS(target_size, REQUIRED, 1), INTERP("linear"), SWITCH(use_scale, "true"), NUMBERS(max_hw, UNSET),
                SWITCH(ties_to_even, "false"))},
    {"resize_by_long", NULL, lower_resize_by_long, ROLE_SPATIAL,
     PARAMETERS(PIXELS(target_size, "-1", -1), INTERP("linear"), SWITCH(use_scale, "true"),
                PIXELS(max_size, "-1", -1))},
    {"limit_short", NULL, lower_limit_short, ROLE_SPATIAL,
     PARAMETERS(PIXELS(max_short, "-1", -1), PIXELS(min_short, "-1", -1), INTERP("linear"))},
    {"limit_long", NULL, lower_limit_long, ROLE_SPATIAL,
     PARAMETERS(PIXELS(max_long, "-1", -1), PIXELS(min_long, "-1", -1), INTERP("linear"))},
    {"limit_by_stride", NULL, lower_limit_by_stride, ROLE_SPATIAL,
     PARAMETERS(PIXELS(stride, "32", 1), INTERP("linear"))},
    {0},
};
