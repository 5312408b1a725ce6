/* Setting up a PreProcessInfo. */
#include "operators/openvino/preprocess_info.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

ocrprep_status ocrprep_preprocess_new(ocrprep_preprocess **info, ocrprep_error *error)
{
    *info = alloc_zeroed(1, sizeof **info);
    if (!*info)
        return FAIL_MEMORY(error);
    (*info)->variant = OCRPREP_MEAN_NONE;
    return OCRPREP_OK;
}

static void free_records(ocrprep_preprocess *info)
{
    for (size_t c = 0; c < info->channel_count; c++)
        ocrprep_tensor_free(info->channels[c].mean_data);
    free(info->channels);
}

void ocrprep_preprocess_free(ocrprep_preprocess *info)
{
    if (info)
        free_records(info);
    free(info);
}

ocrprep_status ocrprep_preprocess_init(ocrprep_preprocess *info, size_t channels, ocrprep_error *error)
{
    channel_record *records = alloc_array(channels, sizeof *records);
    if (!records)
        return FAIL_MEMORY(error);
    for (size_t c = 0; c < channels; c++)
        records[c] = (channel_record){.std_scale = 1};
    free_records(info);
    info->channels = records;
    info->channel_count = channels;
    return OCRPREP_OK;
}

size_t ocrprep_preprocess_channel_count(const ocrprep_preprocess *info)
{
    return info->channel_count;
}

static ocrprep_status check_channel(const ocrprep_preprocess *info, size_t channel, ocrprep_error *error)
{
    if (info->channel_count == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "no channels have been initialised");
    if (channel >= info->channel_count)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "there is no channel %zu: the last is %zu", channel,
                    info->channel_count - 1);
    return OCRPREP_OK;
}

ocrprep_status ocrprep_preprocess_set_channel(ocrprep_preprocess *info, size_t channel, float mean_value,
                                              float std_scale, ocrprep_error *error)
{
    TRY(check_channel(info, channel, error));
    info->channels[channel].mean_value = mean_value;
    info->channels[channel].std_scale = std_scale;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_preprocess_channel(const ocrprep_preprocess *info, size_t channel, float *mean_value,
                                          float *std_scale, const ocrprep_tensor **mean_data, ocrprep_error *error)
{
    TRY(check_channel(info, channel, error));
    if (mean_value)
        *mean_value = info->channels[channel].mean_value;
    if (std_scale)
        *std_scale = info->channels[channel].std_scale;
    if (mean_data)
        *mean_data = info->channels[channel].mean_data;
    return OCRPREP_OK;
}

/* Gives a channel a copy of one of the tensor's planes, which are its last two axes. */
static ocrprep_status copy_plane(ocrprep_preprocess *info, size_t channel, const ocrprep_tensor *mean, size_t plane,
                                 ocrprep_error *error)
{
    ocrprep_tensor *copy;
    TRY(ocrprep_tensor_new(mean->type, 2, mean->shape + mean->rank - 2, &copy, error));
    const size_t size = copy->count * ocrprep_type_size(copy->type);
    memcpy(copy->data, (const uint8_t *)mean->data + plane * size, size);
    ocrprep_tensor_free(info->channels[channel].mean_data);
    info->channels[channel].mean_data = copy;
    info->variant = OCRPREP_MEAN_IMAGE;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_preprocess_set_mean_image(ocrprep_preprocess *info, const ocrprep_tensor *mean,
                                                 ocrprep_axes axes, ocrprep_error *error)
{
    if (!mean)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean image is null");
    if (axes != OCRPREP_AXES_CHW)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean image's layout must be CHW");
    if (mean->rank != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean image has rank %d, not 3", mean->rank);
    if ((size_t)mean->shape[0] != info->channel_count)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean image has %zu channels, not %zu", (size_t)mean->shape[0],
                    info->channel_count);
    for (size_t c = 0; c < info->channel_count; c++)
        TRY(copy_plane(info, c, mean, c, error));
    return OCRPREP_OK;
}

ocrprep_status ocrprep_preprocess_set_channel_mean_image(ocrprep_preprocess *info, size_t channel,
                                                         const ocrprep_tensor *mean, ocrprep_error *error)
{
    if (!mean)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the mean image is null");
    if (mean->rank != 2)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a channel's mean image has rank %d, not 2", mean->rank);
    TRY(check_channel(info, channel, error));
    return copy_plane(info, channel, mean, 0, error);
}

void ocrprep_preprocess_set_variant(ocrprep_preprocess *info, ocrprep_mean_variant variant)
{
    info->variant = variant;
}

void ocrprep_preprocess_set_resize(ocrprep_preprocess *info, ocrprep_resize_algorithm algorithm)
{
    info->resize = algorithm;
}

void ocrprep_preprocess_set_color_format(ocrprep_preprocess *info, ocrprep_color_format format)
{
    info->color = format;
}

ocrprep_mean_variant ocrprep_preprocess_variant(const ocrprep_preprocess *info)
{
    return info->variant;
}

ocrprep_resize_algorithm ocrprep_preprocess_resize(const ocrprep_preprocess *info)
{
    return info->resize;
}

ocrprep_color_format ocrprep_preprocess_color_format(const ocrprep_preprocess *info)
{
    return info->color;
}
