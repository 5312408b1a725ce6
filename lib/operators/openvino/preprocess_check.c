/* What a PreProcessInfo refuses to apply, in the order in which OpenVINO finds it. */
#include <limits.h>

#include "core/error.h"
#include "operators/openvino/preprocess_info.h"

#define REFUSE(error, ...) FAIL(error, OCRPREP_BAD_ARGUMENT, __VA_ARGS__)

static const char *const color_names[] = {"RAW", "RGB", "BGR", "RGBX", "BGRX", "NV12", "I420"};

static ocrprep_status describe(const char *what, const ocrprep_tensor *tensor, ocrprep_axes axes, image_batch *batch,
                               ocrprep_error *error)
{
    if (!tensor || tensor->rank != 4 || (axes != OCRPREP_AXES_NCHW && axes != OCRPREP_AXES_NHWC))
        return REFUSE(error, "the %s must have 4 dimensions, NCHW or NHWC", what);
    const int64_t *shape = tensor->shape;
    for (int i = 0; i < 4; i++)
        if (shape[i] < 1 || shape[i] > INT_MAX)
            return REFUSE(error, "dimension %d of the %s is %lld", i, what, (long long)shape[i]);
    const bool planar = axes == OCRPREP_AXES_NCHW;
    *batch = (image_batch){tensor->data,      tensor->type,      shape[0], shape[planar ? 1 : 3],
                           shape[1 + planar], shape[2 + planar], planar};
    return OCRPREP_OK;
}

static ocrprep_status check_type(const char *what, const image_batch *batch, ocrprep_error *error)
{
    if (batch->type != OCRPREP_UINT8 && batch->type != OCRPREP_FLOAT32)
        return REFUSE(error, "the %s is %s, not uint8 or float32", what, ocrprep_type_name(batch->type));
    return OCRPREP_OK;
}

static ocrprep_status check_420(const image_batch *planes, size_t count, const char *name, ocrprep_error *error)
{
    const image_batch *luma = planes;
    for (size_t i = 0; i < count; i++) {
        const image_batch *plane = planes + i;
        const int channels = i == 1 && count == 2 ? 2 : 1;
        if (plane->type != OCRPREP_UINT8)
            return REFUSE(error, "%s planes must be uint8, not %s", name, ocrprep_type_name(plane->type));
        if (plane->planar || plane->channels != channels)
            return REFUSE(error, "plane %zu of %s must be NHWC with C = %d", i, name, channels);
        if (i > 0 && (luma->width != 2LL * plane->width || luma->height != 2LL * plane->height))
            return REFUSE(error, "%s luma of %d x %d is not twice its chroma of %d x %d", name, luma->width,
                          luma->height, plane->width, plane->height);
        if (plane->count > 1)
            return REFUSE(error, "%s takes a batch of 1, not %d", name, plane->count);
    }
    return OCRPREP_OK;
}

static ocrprep_status check_color(ocrprep_color_format color, const image_batch *sources, size_t count,
                                  const image_batch *target, ocrprep_error *error)
{
    const char *name = color_names[color];
    const int channels = color == OCRPREP_COLOR_RGBX || color == OCRPREP_COLOR_BGRX ? 4 : 3;
    if (color == OCRPREP_COLOR_RAW) {
        if (sources->channels != target->channels)
            return REFUSE(error, "the input has %d channels and the output %d, with no colour conversion",
                          sources->channels, target->channels);
        return OCRPREP_OK;
    }
    if (color_is_420(color))
        TRY(check_420(sources, count, name, error));
    else if (sources->channels != channels)
        return REFUSE(error, "%s input has %d channels, not %d", name, channels, sources->channels);
    else if (channels == 4 && sources->planar)
        return REFUSE(error, "%s input must be NHWC", name);
    if (target->channels != 3)
        return REFUSE(error, "%s becomes BGR, but the output has %d channels", name, target->channels);
    return OCRPREP_OK;
}

static ocrprep_status check_mean_data(const ocrprep_tensor *plane, size_t channel, const image_batch *target,
                                      ocrprep_error *error)
{
    if (!plane)
        return REFUSE(error, "channel %zu has no mean image", channel);
    if (plane->type != OCRPREP_FLOAT32)
        return REFUSE(error, "channel %zu's mean image is %s, not float32", channel, ocrprep_type_name(plane->type));
    if (plane->shape[0] != target->height || plane->shape[1] != target->width)
        return REFUSE(error, "channel %zu's mean image is %lld x %lld, but the output is %d x %d", channel,
                      (long long)plane->shape[1], (long long)plane->shape[0], target->width, target->height);
    return OCRPREP_OK;
}

static ocrprep_status check_mean(const ocrprep_preprocess *info, const image_batch *target, ocrprep_error *error)
{
    if (info->channel_count == 0)
        return OCRPREP_OK;
    if (info->channel_count != (size_t)target->channels)
        return REFUSE(error, "there are %zu channel records for %d channels", info->channel_count, target->channels);
    for (size_t c = 0; c < info->channel_count; c++)
        if (info->channels[c].std_scale == 0)
            return REFUSE(error, "channel %zu's stdScale is 0", c);
    for (size_t c = 0; c < info->channel_count && info->variant == OCRPREP_MEAN_IMAGE; c++)
        TRY(check_mean_data(info->channels[c].mean_data, c, target, error));
    if ((unsigned)info->variant > OCRPREP_MEAN_NONE)
        return REFUSE(error, "%d is not a mean variant", info->variant);
    return OCRPREP_OK;
}

ocrprep_status preprocess_check(const ocrprep_preprocess *info, const ocrprep_tensor *const *inputs, size_t input_count,
                                ocrprep_axes input_axes, const ocrprep_tensor *output, ocrprep_axes output_axes,
                                image_batch *sources, image_batch *target, ocrprep_error *error)
{
    if ((unsigned)info->color > OCRPREP_COLOR_I420)
        return REFUSE(error, "%d is not a colour format", info->color);
    if ((unsigned)info->resize > OCRPREP_RESIZE_AREA)
        return REFUSE(error, "%d is not a resize algorithm", info->resize);
    const size_t planes = info->color == OCRPREP_COLOR_I420 ? 3 : info->color == OCRPREP_COLOR_NV12 ? 2 : 1;
    if (input_count != planes)
        return REFUSE(error, "%s takes %zu input tensors, not %zu", color_names[info->color], planes, input_count);
    for (size_t i = 0; i < planes; i++)
        TRY(describe("input", inputs[i], input_axes, &sources[i], error));
    TRY(describe("output", output, output_axes, target, error));
    if (sources->count != target->count)
        return REFUSE(error, "the input's batch is %d and the output's %d", sources->count, target->count);
    TRY(check_color(info->color, sources, planes, target, error));
    TRY(check_type("input", sources, error));
    TRY(check_type("output", target, error));
    if (info->resize == OCRPREP_NO_RESIZE && (sources->width != target->width || sources->height != target->height))
        return REFUSE(error, "the input is %d x %d and the output %d x %d, with NO_RESIZE", sources->width,
                      sources->height, target->width, target->height);
    return check_mean(info, target, error);
}
