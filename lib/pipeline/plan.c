#include "pipeline/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

int plan_shape_sides(const plan_shape *shape, quantity sides[4])
{
    if (shape->reduced_rank > 0) {
        memcpy(sides, shape->reduced, sizeof shape->reduced);
        return shape->reduced_rank;
    }
    int rank = 0;
    if (shape->batched)
        sides[rank++] = known(1);
    if (shape->planar)
        sides[rank++] = known(shape->channels);
    sides[rank++] = shape->size.height;
    sides[rank++] = shape->size.width;
    if (!shape->planar)
        sides[rank++] = known(shape->channels);
    return rank;
}

void plan_shape_describe(const plan_shape *shape, buffer *out)
{
    quantity sides[4];
    int rank = plan_shape_sides(shape, sides);
    buffer_printf(out, "%s [", ocrprep_type_name(shape->type));
    for (int axis = 0; axis < rank; axis++) {
        if (is_known(sides[axis]))
            buffer_add_number(out, sides[axis].value, 0);
        else
            buffer_add_char(out, '?');
        buffer_add_text(out, axis + 1 < rank ? ", " : "]");
    }
}

void plan_begin(plan *work, int width, int height, int channels, ocrprep_type type)
{
    *work = (plan){.input = {{known(width), known(height)}, channels, type}};
    if (width == 0 && height == 0)
        work->input.size = (extent){q_input(&work->terms, TERM_WIDTH), q_input(&work->terms, TERM_HEIGHT)};
}

void plan_free(plan *work)
{
    free(work->operations.items);
    free(work->terms.items);
}

static bool extent_same(extent a, extent b)
{
    return q_same(a.width, b.width) && q_same(a.height, b.height);
}

static ocrprep_status check_result(const plan_shape *shape, ocrprep_error *error)
{
    if (!extent_is_known(shape->size))
        return OCRPREP_OK;
    double width = shape->size.width.value, height = shape->size.height.value;
    if (width < 1 || height < 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the result would be %.0f x %.0f, which has no pixels", width, height);
    if (fmax(width, height) > PLAN_MAX_SIDE || width * height * shape->channels > PLAN_MAX_VALUES)
        return FAIL(error, OCRPREP_TOO_LARGE, "the result would be %.0f x %.0f; the limits are %d a side and %d values",
                    width, height, PLAN_MAX_SIDE, PLAN_MAX_VALUES);
    return OCRPREP_OK;
}

/* An operation whose result has the shape of its input, until the caller changes it. */
static operation next_operation(const plan *work, operation_kind kind)
{
    return (operation){.kind = kind, .step = work->step, .result = plan_result(work)};
}

static ocrprep_status append(plan *work, const operation *next, ocrprep_error *error)
{
    TRY(check_result(&next->result, error));
    operation *added = LIST_ADD(&work->operations);
    if (!added || work->terms.failed)
        return FAIL_MEMORY(error);
    *added = *next;
    return OCRPREP_OK;
}

static ocrprep_status check_pixel_type(const plan *work, ocrprep_error *error)
{
    ocrprep_type type = plan_result(work).type;
    if (type != OCRPREP_UINT8 && type != OCRPREP_FLOAT32 && type != OCRPREP_FLOAT64)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "it takes uint8, float32 or float64, not %s", ocrprep_type_name(type));
    return OCRPREP_OK;
}

/* For the image routines, which take uint8 and float32: float64 passes through float32. */
static ocrprep_status append_pixel_operation(plan *work, operation next, ocrprep_error *error)
{
    TRY(check_pixel_type(work, error));
    if (plan_result(work).type == OCRPREP_FLOAT64)
        TRY(plan_cast(work, OCRPREP_FLOAT32, error));
    ocrprep_type wanted = next.result.type;
    if (wanted == OCRPREP_FLOAT64)
        next.result.type = OCRPREP_FLOAT32;
    TRY(append(work, &next, error));
    return plan_cast(work, wanted, error);
}

ocrprep_status plan_resize(plan *work, extent size, image_filter filter, ocrprep_error *error)
{
    return plan_resize_by(work, size, known(0), known(0), filter, error);
}

ocrprep_status plan_resize_by(plan *work, extent size, quantity factor_x, quantity factor_y, image_filter filter,
                              ocrprep_error *error)
{
    operation next = next_operation(work, OP_RESIZE);
    if (extent_same(size, next.result.size))
        return OCRPREP_OK;
    next.result.size = size;
    next.resize.filter = filter;
    next.resize.factor_x = factor_x;
    next.resize.factor_y = factor_y;
    return append_pixel_operation(work, next, error);
}

/* False while a size is open. */
static bool overhangs(extent inner, quantity left, quantity top, extent outer)
{
    if (!extent_is_known(inner) || !extent_is_known(outer) || !is_known(left) || !is_known(top))
        return false;
    return left.value < 0 || left.value + inner.width.value > outer.width.value || top.value < 0 ||
           top.value + inner.height.value > outer.height.value;
}

ocrprep_status plan_crop(plan *work, quantity left, quantity top, extent size, ocrprep_error *error)
{
    operation next = next_operation(work, OP_CROP);
    extent image = next.result.size;
    if (overhangs(size, left, top, image))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the image is %.0f x %.0f here, but the crop needs %.0f x %.0f",
                    image.width.value, image.height.value, fmax(left.value, 0) + size.width.value,
                    fmax(top.value, 0) + size.height.value);
    next.result.size = size;
    next.frame.left = left;
    next.frame.top = top;
    return append(work, &next, error);
}

static double fit_to_type(double value, ocrprep_type type)
{
    return type == OCRPREP_UINT8 ? CLAMP(rint(value), 0, 255) : value;
}

ocrprep_status plan_pad(plan *work, quantity left, quantity top, extent size, const double fill[4],
                        ocrprep_error *error)
{
    TRY(check_pixel_type(work, error));
    operation next = next_operation(work, OP_PAD);
    extent image = next.result.size;
    if (overhangs(image, left, top, size))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the image is %.0f x %.0f here, which does not fit in %.0f x %.0f",
                    image.width.value, image.height.value, size.width.value, size.height.value);
    if (extent_same(size, image))
        return OCRPREP_OK;
    next.result.size = size;
    next.frame.left = left;
    next.frame.top = top;
    for (int c = 0; c < next.result.channels; c++)
        next.frame.fill[c] = fit_to_type(fill[c], next.result.type);
    return append(work, &next, error);
}

ocrprep_status plan_warp(plan *work, const homography *to_source, extent size, warp_options options,
                         ocrprep_error *error)
{
    operation next = next_operation(work, OP_WARP);
    next.result.size = size;
    for (int c = 0; c < next.result.channels; c++)
        options.fill[c] = fit_to_type(options.fill[c], next.result.type);
    next.warp.to_source = *to_source;
    next.warp.options = options;
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_reorder(plan *work, const int *from, int channels, ocrprep_error *error)
{
    operation next = next_operation(work, OP_REORDER);
    bool changes = channels != next.result.channels;
    for (int c = 0; c < channels; c++) {
        next.from[c] = from[c];
        changes |= from[c] != c;
    }
    next.result.channels = channels;
    return changes ? append_pixel_operation(work, next, error) : OCRPREP_OK;
}

ocrprep_status plan_grey(plan *work, channel_order order, ocrprep_error *error)
{
    operation next = next_operation(work, OP_GREY);
    next.result.channels = 1;
    next.order = order;
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_normalize(plan *work, const normalize_rule *rule, bool planar, ocrprep_error *error)
{
    operation next = next_operation(work, OP_NORMALIZE);
    next.result.type = OCRPREP_FLOAT32;
    next.result.planar = planar;
    next.rule = *rule;
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_mean_image(plan *work, const ocrprep_tensor *mean, const double std[4], ocrprep_error *error)
{
    operation next = next_operation(work, OP_MEAN_IMAGE);
    extent image = next.result.size;
    if (mean->type != OCRPREP_FLOAT32 || mean->rank != 3 || mean->shape[0] != next.result.channels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean must be float32 [%d, height, width]", next.result.channels);
    extent size = {known(mean->shape[2]), known(mean->shape[1])};
    if (extent_is_known(image) && !extent_same(image, size))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the image is %.0f x %.0f here, but the mean is %.0f x %.0f",
                    image.width.value, image.height.value, size.width.value, size.height.value);
    next.result.size = size;
    next.result.type = OCRPREP_FLOAT32;
    next.mean.planes = mean->data;
    for (int c = 0; c < next.result.channels; c++)
        next.mean.std[c] = (float)std[c];
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_sigmoid(plan *work, ocrprep_error *error)
{
    operation next = next_operation(work, OP_SIGMOID);
    next.result.type = OCRPREP_FLOAT32;
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_threshold(plan *work, float level, ocrprep_error *error)
{
    operation next = next_operation(work, OP_THRESHOLD);
    next.result.type = OCRPREP_UINT8;
    next.level = level;
    return append_pixel_operation(work, next, error);
}

ocrprep_status plan_dilate(plan *work, ocrprep_error *error)
{
    return append_pixel_operation(work, next_operation(work, OP_DILATE), error);
}

ocrprep_status plan_cast(plan *work, ocrprep_type type, ocrprep_error *error)
{
    TRY(check_pixel_type(work, error));
    operation next = next_operation(work, OP_CAST);
    if (next.result.type == type)
        return OCRPREP_OK;
    next.result.type = type;
    return append(work, &next, error);
}

ocrprep_status plan_permute(plan *work, ocrprep_error *error)
{
    operation next = next_operation(work, OP_PERMUTE);
    next.result.planar = true;
    return append(work, &next, error);
}

ocrprep_status plan_batch(plan *work, ocrprep_error *error)
{
    operation next = next_operation(work, OP_BATCH);
    if (next.result.batched)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "there is a batch axis already");
    next.result.batched = true;
    return append(work, &next, error);
}

ocrprep_status plan_arg_extreme(plan *work, arg_extreme_rule rule, bool narrow, ocrprep_error *error)
{
    operation next = next_operation(work, OP_ARG_EXTREME);
    quantity sides[4];
    int rank = plan_shape_sides(&next.result, sides);
    TRY(arg_extreme_resolve(&rule, rank, error));

    int sources[OCRPREP_MAX_RANK];
    next.result.reduced_rank = arg_extreme_axes(&rule, rank, sources);
    for (int axis = 0; axis < next.result.reduced_rank; axis++)
        next.result.reduced[axis] = sources[axis] < 0 ? known(1) : sides[sources[axis]];
    next.result.type = rule.index_type;
    next.extreme.rule = rule;
    next.extreme.narrow = narrow;
    return append(work, &next, error);
}
