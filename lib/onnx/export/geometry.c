/* The nodes of the operations that move pixels. */
#include <math.h>

#include "onnx/export/flow.h"

/* The value's sides, in its present layout, if it had this size. Returns the rank. */
static int sides_at(const flow *self, extent size, int channels, quantity sides[4])
{
    return plan_shape_sides(&(plan_shape){size, channels, .planar = self->planar, .batched = self->batched}, sides);
}

/* Slice and Pad accept an image of the wrong size; after this Reshape, the graph fails on one, as the step does. */
static void insist_on_size(flow *self, const plan_shape *before, const plan_shape *result)
{
    if (extent_is_known(before->size) || !extent_is_known(result->size))
        return;
    quantity sides[4];
    int rank = sides_at(self, result->size, result->channels, sides);
    self->value = NODE(self->onnx, "Reshape", self->value, flow_vector(self, sides, rank, OCRPREP_INT64));
}

static void slice(flow *self, quantity left, quantity top, extent size)
{
    graph_builder *onnx = self->onnx;
    const quantity bounds[] = {top, left, q_add(size.height, top), q_add(size.width, left)};
    const int64_t axes[] = {flow_height_axis(self), flow_height_axis(self) + 1};
    int64_t fixed[4];
    if (!known_integers(bounds, 4, fixed))
        graph_needs(onnx, 10);
    if (onnx->opset >= 10) {
        const char *starts = flow_vector(self, bounds, 2, OCRPREP_INT64);
        const char *ends = flow_vector(self, bounds + 2, 2, OCRPREP_INT64);
        self->value = NODE(onnx, "Slice", self->value, starts, ends, graph_integers(onnx, axes, 2));
        return;
    }
    self->value = NODE(onnx, "Slice", self->value);
    with_integers(onnx, "starts", fixed, 2);
    with_integers(onnx, "ends", fixed + 2, 2);
    with_integers(onnx, "axes", axes, 2);
}

void export_crop(flow *self, const operation *next, const plan_shape *before)
{
    slice(self, next->frame.left, next->frame.top, next->result.size);
    insist_on_size(self, before, &next->result);
}

/* Pad's amounts: what goes before each axis, then what goes after each. */
typedef struct padding {
    quantity amounts[8];
    int count;
} padding;

static padding padding_of(const flow *self, extent near, extent far)
{
    int rank = 3 + self->batched, axis = flow_height_axis(self);
    padding pads = {.count = 2 * rank};
    pads.amounts[axis] = near.height;
    pads.amounts[axis + 1] = near.width;
    pads.amounts[rank + axis] = far.height;
    pads.amounts[rank + axis + 1] = far.width;
    return pads;
}

static const char *pad_with(flow *self, const char *value, const padding *pads, double fill)
{
    graph_builder *onnx = self->onnx;
    int64_t fixed[8];
    if (!known_integers(pads->amounts, pads->count, fixed))
        graph_needs(onnx, 11);
    if (onnx->opset >= 11) {
        const char *amounts = flow_vector(self, pads->amounts, pads->count, OCRPREP_INT64);
        return NODE(onnx, "Pad", value, amounts, graph_scalar(onnx, self->type, fill));
    }
    const char *padded = NODE(onnx, "Pad", value);
    with_integers(onnx, "pads", fixed, pads->count);
    with_real(onnx, "value", (float)fill);
    return padded;
}

/* Pad takes one value, so each channel is padded alone. */
static void pad_each_channel(flow *self, const padding *pads, const double *fill, int channels)
{
    const char *parts[5] = {0};
    for (int64_t c = 0; c < channels; c++) {
        const char *index = graph_integers(self->onnx, &c, 1);
        parts[c] = pad_with(self, graph_gather(self->onnx, self->value, index, flow_channel_axis(self)), pads, fill[c]);
    }
    self->value = graph_node(self->onnx, "Concat", parts);
    with_integer(self->onnx, "axis", flow_channel_axis(self));
}

static quantity room_after(quantity canvas, quantity offset, quantity side)
{
    return q_max(q_subtract(q_subtract(canvas, side), offset), known(0));
}

void export_pad(flow *self, const operation *next, const plan_shape *before)
{
    extent near = {next->frame.left, next->frame.top}, canvas = next->result.size;
    extent far = {room_after(canvas.width, near.width, before->size.width),
                  room_after(canvas.height, near.height, before->size.height)};
    padding pads = padding_of(self, near, far);
    if (next->result.type != OCRPREP_FLOAT32)
        graph_needs(self->onnx, 11);
    bool one_value = true;
    for (int c = 1; c < before->channels; c++)
        one_value &= next->frame.fill[c] == next->frame.fill[0];
    if (one_value)
        self->value = pad_with(self, self->value, &pads, next->frame.fill[0]);
    else
        pad_each_channel(self, &pads, next->frame.fill, before->channels);
    insist_on_size(self, before, &next->result);
}

static bool is_by_factor(const operation *next)
{
    return !q_same(next->resize.factor_x, known(0));
}

/* Output pixels to an input pixel, along each axis. Where the size stays, so do the pixels, whatever the factor. */
static extent resize_factors(const operation *next, extent from)
{
    extent to = next->result.size;
    if (!is_by_factor(next))
        return (extent){q_divide(to.width, from.width), q_divide(to.height, from.height)};
    quantity wider = q_subtract(to.width, from.width), taller = q_subtract(to.height, from.height);
    quantity changes = q_less(known(0), q_add(q_multiply(wider, wider), q_multiply(taller, taller)));
    return (extent){q_choose(changes, next->resize.factor_x, known(1)),
                    q_choose(changes, next->resize.factor_y, known(1))};
}

/* Resize computes positions in float32, which now and then picks the neighbour; these indexes are exact. */
static void take_nearest(flow *self, int axis, quantity from, quantity to, quantity factor)
{
    graph_builder *onnx = self->onnx;
    const char *zero = graph_scalar(onnx, OCRPREP_FLOAT64, 0), *one = graph_scalar(onnx, OCRPREP_FLOAT64, 1);
    const char *places = NODE(onnx, "Range", zero, graph_front_axis(onnx, "Squeeze", flow_quantity(self, to)), one);
    /* As 1 / factor, which ONNX Runtime would merge with the product into one division that rounds differently. */
    quantity step = q_divide(known(2), q_multiply(factor, known(2)));
    places = NODE(onnx, "Mul", places, flow_quantity(self, step));
    places = NODE(onnx, "Min", places, flow_quantity(self, q_subtract(from, known(1))));
    self->value = graph_gather(onnx, self->value, graph_cast(onnx, places, OCRPREP_INT64), axis);
}

static bool divides_evenly(quantity from, quantity to, quantity factor, int64_t *step)
{
    if (!is_known(from) || !is_known(to) || !is_known(factor))
        return false;
    *step = (int64_t)(from.value / to.value);
    return *step * to.value == from.value && fabs(*step * factor.value - 1) < 1e-7;
}

static ocrprep_status average(flow *self, extent from, const plan_shape *result, extent factors, ocrprep_error *error)
{
    int64_t steps[2];
    if (!divides_evenly(from.height, result->size.height, factors.height, &steps[0]) ||
        !divides_evenly(from.width, result->size.width, factors.width, &steps[1]))
        return FAIL(error, OCRPREP_UNSUPPORTED,
                    "it cannot be exported: ONNX averages areas only from a fixed size, by whole factors");
    self->value = NODE(self->onnx, "AveragePool", self->value);
    with_integers(self->onnx, "kernel_shape", steps, 2);
    with_integers(self->onnx, "strides", steps, 2);
    flow_round(self, result, false);
    return OCRPREP_OK;
}

/* An input that Resize does not use. */
static const char *unused_input(graph_builder *onnx)
{
    return onnx->opset >= 13 ? "" : graph_constant(onnx, OCRPREP_FLOAT32, 1, (const int64_t[]){0}, NULL);
}

/* ONNX Runtime moves a Transpose past Resize, and then refuses cubic on interleaved channels. It stops at this Reshape,
 * which changes nothing. */
static void hold_layout(flow *self)
{
    self->value =
        NODE(self->onnx, "Reshape", self->value, graph_integers(self->onnx, (const int64_t[]){0, 0, 0, 0}, 4));
}

static void describe_filter(graph_builder *onnx, image_filter filter)
{
    with_text(onnx, "mode", filter == FILTER_CUBIC ? "cubic" : "linear");
    with_text(onnx, "coordinate_transformation_mode", "half_pixel");
    if (filter == FILTER_CUBIC)
        with_real(onnx, "cubic_coeff_a", -0.75F);
    if (filter == FILTER_ANTIALIAS) {
        graph_needs(onnx, 18);
        with_integer(onnx, "antialias", 1);
        with_integer(onnx, "exclude_outside", 1);
    }
}

static void stretch(flow *self, const operation *next)
{
    quantity sides[4];
    sides_at(self, next->result.size, next->result.channels, sides);
    const char *unused = unused_input(self->onnx);
    self->value = NODE(self->onnx, "Resize", self->value, unused, unused, flow_vector(self, sides, 4, OCRPREP_INT64));
    describe_filter(self->onnx, next->resize.filter);
}

/* Given factors, Resize rounds the size down where we round to nearest. So the image's edge is repeated far enough to
 * give one more output pixel, and the result is cut to size. */
static void scale(flow *self, const operation *next, extent factors)
{
    graph_builder *onnx = self->onnx;
    extent extra = {q_ceil(q_divide(known(1), factors.width)), q_ceil(q_divide(known(1), factors.height))};
    padding pads = padding_of(self, (extent){known(0), known(0)}, extra);
    self->value = NODE(onnx, "Pad", self->value, flow_vector(self, pads.amounts, pads.count, OCRPREP_INT64));
    with_text(onnx, "mode", "edge");
    const char *scales =
        flow_vector(self, (const quantity[]){known(1), known(1), factors.height, factors.width}, 4, OCRPREP_FLOAT32);
    self->value = NODE(onnx, "Resize", self->value, unused_input(onnx), scales);
    describe_filter(onnx, next->resize.filter);
    slice(self, known(0), known(0), next->result.size);
}

ocrprep_status export_resize(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error)
{
    image_filter filter = next->resize.filter;
    extent from = before->size, to = next->result.size, factors = resize_factors(next, from);
    if (filter == FILTER_ANTIALIAS && is_by_factor(next))
        return FAIL(error, OCRPREP_UNSUPPORTED, "it cannot be exported: antialias needs a size (use_scale: false)");
    if (filter != FILTER_AREA)
        graph_needs(self->onnx, 11);
    if (filter == FILTER_NEAREST) {
        take_nearest(self, flow_height_axis(self), from.height, to.height, factors.height);
        take_nearest(self, flow_height_axis(self) + 1, from.width, to.width, factors.width);
        return OCRPREP_OK;
    }
    flow_arrange(self, true, true);
    flow_retype(self, OCRPREP_FLOAT32);
    if (filter == FILTER_AREA)
        return average(self, from, &next->result, factors, error);
    if (filter == FILTER_CUBIC)
        hold_layout(self);
    if (is_by_factor(next))
        scale(self, next, factors);
    else
        stretch(self, next);
    flow_round(self, &next->result, filter == FILTER_CUBIC);
    return OCRPREP_OK;
}

/* For each of `shape`'s pixels, which lie in one row or column: (x, y) = first + index x step. */
static const char *ramp(graph_builder *onnx, const int64_t shape[4], const double first[2], const double step[2])
{
    size_t count = shape[1] * shape[2] * 2;
    float *values = graph_alloc(onnx, count, sizeof *values);
    if (!values)
        return "";
    for (size_t pixel = 0; pixel < count / 2; pixel++)
        for (int axis = 0; axis < 2; axis++)
            values[2 * pixel + axis] = (float)(first[axis] + pixel * step[axis]);
    return graph_constant(onnx, OCRPREP_FLOAT32, 4, shape, values);
}

/* Each output pixel's place in the source, which runs from -1 to 1 between its outer corners or its corner pixels. */
static const char *sampling_grid(flow *self, const operation *next, extent source, bool between_pixels)
{
    graph_builder *onnx = self->onnx;
    const double *m = next->warp.to_source.m;
    double start = between_pixels ? 0 : 0.5;
    const char *across = ramp(onnx, (const int64_t[]){1, 1, next->result.size.width.value, 2}, (const double[]){0, 0},
                              (const double[]){m[0], m[3]});
    const char *down = ramp(onnx, (const int64_t[]){1, next->result.size.height.value, 1, 2},
                            (const double[]){m[2] + start, m[5] + start}, (const double[]){m[1], m[4]});
    quantity units[] = {source.width, source.height};
    for (int i = 0; i < 2; i++)
        units[i] = q_divide(known(2), q_max(q_subtract(units[i], known(between_pixels)), known(1)));
    const char *places = NODE(onnx, "Add", across, down);
    places = NODE(onnx, "Mul", places, flow_vector(self, units, 2, OCRPREP_FLOAT32));
    return NODE(onnx, "Sub", places, graph_scalar(onnx, OCRPREP_FLOAT32, 1));
}

static const char *grid_mode(image_filter filter, int opset)
{
    if (filter == FILTER_NEAREST)
        return "nearest";
    if (filter == FILTER_CUBIC)
        return opset >= 20 ? "cubic" : "bicubic";
    return opset >= 20 ? "linear" : "bilinear";
}

ocrprep_status export_warp(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error)
{
    static const char *const paddings[] = {[BORDER_CONSTANT] = "zeros",
                                           [BORDER_REPLICATE] = "border",
                                           [BORDER_REFLECT] = "reflection",
                                           [BORDER_REFLECT_101] = "reflection"};
    const warp_options *options = &next->warp.options;
    if (!paddings[options->border])
        return FAIL(error, OCRPREP_UNSUPPORTED, "it cannot be exported: ONNX has no border that wraps");
    /* GridSample fills with 0 alone, so another fill is taken off first and put back after. */
    float fill[4];
    bool shifted = false;
    for (int c = 0; c < before->channels; c++) {
        fill[c] = (float)options->fill[c];
        shifted |= options->border == BORDER_CONSTANT && fill[c] != 0;
    }
    graph_builder *onnx = self->onnx;
    graph_needs(onnx, 16);
    flow_arrange(self, true, true);
    flow_retype(self, OCRPREP_FLOAT32);
    if (shifted)
        flow_by_channel(self, "Sub", fill, before->channels);
    bool between_pixels = options->border == BORDER_REFLECT_101;
    self->value = NODE(onnx, "GridSample", self->value, sampling_grid(self, next, before->size, between_pixels));
    with_integer(onnx, "align_corners", between_pixels);
    with_text(onnx, "mode", grid_mode(options->filter, onnx->opset));
    with_text(onnx, "padding_mode", paddings[options->border]);
    if (shifted)
        flow_by_channel(self, "Add", fill, before->channels);
    flow_round(self, &next->result, options->filter == FILTER_CUBIC);
    return OCRPREP_OK;
}
