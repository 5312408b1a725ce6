/* The size rules of particular OCR programs. The order of the arithmetic is theirs, since it decides the rounding. */
#include "pipeline/step.h"

enum { VARIANT_PADDLE, VARIANT_RAPIDOCR };

/* PP-OCR's detectors halve their input five times. */
#define DETECTOR_STRIDE 32

static const double black[4] = {0};

static quantity long_side(extent size)
{
    return q_max(size.width, size.height);
}

static quantity short_side(extent size)
{
    return q_min(size.width, size.height);
}

static extent scale_down_to_whole(extent size, quantity ratio)
{
    return (extent){q_floor(q_multiply(size.width, ratio)), q_floor(q_multiply(size.height, ratio))};
}

static extent snap(extent size, double unit, quantity (*rounding)(quantity))
{
    return (extent){q_multiple(size.width, unit, rounding), q_multiple(size.height, unit, rounding)};
}

static extent at_least(extent size, double side)
{
    return (extent){q_max(size.width, known(side)), q_max(size.height, known(side))};
}

static extent choose_extent(quantity condition, extent if_true, extent if_false)
{
    return (extent){q_choose(condition, if_true.width, if_false.width),
                    q_choose(condition, if_true.height, if_false.height)};
}

static quantity limit_ratio(const step_values *v, extent size)
{
    quantity limit = known(v->limit_side_len), longest = long_side(size);
    if (v->limit_type == LIMIT_MIN)
        return q_max(q_divide(limit, short_side(size)), known(1));
    if (v->limit_type == LIMIT_LONG)
        return q_divide(limit, longest);
    if (v->stepped_limit)
        limit = q_choose(q_less(longest, known(960)), known(960),
                         q_choose(q_less(longest, known(1500)), known(1500), known(2000)));
    return q_min(q_divide(limit, longest), known(1));
}

static extent limited_size(const step_values *v, extent size)
{
    extent scaled = scale_down_to_whole(size, limit_ratio(v, size));
    if (v->max_side_limit > 0)
        scaled = scale_down_to_whole(scaled, q_min(q_divide(known(v->max_side_limit), long_side(scaled)), known(1)));
    scaled = snap(scaled, DETECTOR_STRIDE, q_round);
    return v->variant == VARIANT_PADDLE ? at_least(scaled, DETECTOR_STRIDE) : scaled;
}

static ocrprep_status pad_tiny_image(plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    quantity tiny = q_less(q_add(size.width, size.height), known(2 * DETECTOR_STRIDE));
    return plan_pad(work, known(0), known(0), choose_extent(tiny, at_least(size, DETECTOR_STRIDE), size), black, error);
}

static ocrprep_status lower_det_resize(const step_values *v, plan *work, ocrprep_error *error)
{
    if (v->image_shape.count > 0 && v->resize_long > 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "it takes image_shape or resize_long, not both");
    if (v->variant == VARIANT_PADDLE)
        TRY(pad_tiny_image(work, error));
    extent size = plan_result(work).size, target;
    if (v->image_shape.count > 0) {
        TRY(height_and_width("image_shape", &v->image_shape, &target, error));
        if (v->keep_ratio)
            target.width =
                q_multiple(q_divide(q_multiply(size.width, target.height), size.height), DETECTOR_STRIDE, q_ceil);
    } else if (v->resize_long > 0) {
        target = snap(scale_down_to_whole(size, q_divide(known(v->resize_long), long_side(size))), 128, q_ceil);
    } else {
        target = limited_size(v, size);
    }
    return plan_resize(work, target, FILTER_LINEAR, error);
}

/* If `needed`, brings `side` to about `wanted`. */
static ocrprep_status bound_page(plan *work, quantity needed, quantity side, int wanted, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    extent scaled = snap(scale_down_to_whole(size, q_divide(known(wanted), side)), DETECTOR_STRIDE, q_round);
    return plan_resize(work, choose_extent(needed, scaled, size), FILTER_LINEAR, error);
}

static ocrprep_status pad_flat_page(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    quantity ratio = known(v->max_ratio), least = known(v->min_height);
    quantity wanted = q_multiply(q_max(q_floor(q_divide(size.width, ratio)), least), known(2));
    quantity rows = q_floor(q_divide(q_subtract(wanted, size.height), known(2)));
    quantity if_tall_enough = q_choose(q_less(ratio, q_divide(size.width, size.height)), rows, known(0));
    quantity top = q_choose(q_less(least, size.height), if_tall_enough, rows);
    extent canvas = {size.width, q_add(size.height, q_multiply(top, known(2)))};
    return plan_pad(work, known(0), top, canvas, black, error);
}

static ocrprep_status lower_rapidocr_page(const step_values *v, plan *work, ocrprep_error *error)
{
    quantity longest = long_side(plan_result(work).size);
    TRY(bound_page(work, q_less(known(v->max_long), longest), longest, v->max_long, error));
    quantity shortest = short_side(plan_result(work).size);
    TRY(bound_page(work, q_less(shortest, known(v->min_short)), shortest, v->min_short, error));
    return pad_flat_page(v, work, error);
}

static ocrprep_status lower_ascend_square(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    quantity longest = long_side(plan_result(work).size);
    quantity side = q_choose(q_less(known(1440), longest), known(1920),
                             q_choose(q_less(known(720), longest), known(960), known(480)));
    return plan_resize(work, (extent){side, side}, FILTER_LINEAR, error);
}

static ocrprep_status lower_rec_resize(const step_values *v, plan *work, ocrprep_error *error)
{
    extent size = plan_result(work).size;
    quantity height = known(v->height);
    quantity natural = q_multiply(q_divide(size.width, size.height), height);
    quantity room = q_min(q_max(q_floor(natural), known(v->width)), known(v->max_width));
    return plan_resize(work, (extent){q_min(q_ceil(natural), room), height}, FILTER_LINEAR, error);
}

static ocrprep_status lower_letterbox(const step_values *v, plan *work, ocrprep_error *error)
{
    double fill[4];
    TRY(per_channel("value", &v->value, work, fill, error));
    extent size = plan_result(work).size, box = {known(v->width), known(v->height)};
    quantity ratio = q_divide(size.height, size.width), box_ratio = q_divide(box.height, box.width);
    extent fitted = {q_choose(q_less(box_ratio, ratio), q_floor(q_divide(box.height, ratio)), box.width),
                     q_choose(q_less(ratio, box_ratio), q_floor(q_multiply(box.width, ratio)), box.height)};
    fitted = at_least(fitted, 1);
    TRY(plan_resize(work, fitted, v->interp, error));
    if (!v->center)
        return plan_pad(work, known(0), known(0), box, fill, error);
    quantity left = q_ceil(q_divide(q_subtract(box.width, fitted.width), known(2)));
    quantity top = q_ceil(q_divide(q_subtract(box.height, fitted.height), known(2)));
    return plan_pad(work, left, top, box, fill, error);
}

const step_kind ocr_steps[] = {
    {"det_resize", "DetResizeForTest", lower_det_resize, ROLE_SPATIAL,
     PARAMETERS(PIXELS(limit_side_len, "960", 1),
                {FIELD(limit_type), PARAMETER_CHOICE, "max", CHOICES("max", "min", "resize_long")},
                PIXELS(max_side_limit, UNSET, 1), PIXELS(resize_long, UNSET, 1), NUMBERS(image_shape, UNSET),
                SWITCH(keep_ratio, "false"),
                {FIELD(variant), PARAMETER_CHOICE, "paddle", CHOICES("paddle", "rapidocr")},
                SWITCH(stepped_limit, "false"))},
    {"rapidocr_page", NULL, lower_rapidocr_page, ROLE_SPATIAL,
     PARAMETERS(PIXELS(max_long, "2000", 1), PIXELS(min_short, "30", 1), PIXELS(min_height, "30", 1),
                {FIELD(max_ratio), PARAMETER_REAL, "8", 1, PLAN_MAX_SIDE}),
     .prepares_page = true},
    {"ascend_square", NULL, lower_ascend_square, ROLE_SPATIAL},
    {"rec_resize", NULL, lower_rec_resize, ROLE_SPATIAL,
     PARAMETERS(PIXELS(height, "48", 1), PIXELS(width, "320", 1), PIXELS(max_width, "3200", 1))},
    {"letterbox", NULL, lower_letterbox, ROLE_SPATIAL,
     PARAMETERS(PIXELS(width, REQUIRED, 1), PIXELS(height, REQUIRED, 1), INTERP("antialias"), SWITCH(center, "true"),
                NUMBERS(value, "0"))},
    {0},
};
