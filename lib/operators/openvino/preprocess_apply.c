/* Applying a PreProcessInfo. Channels are reordered last, which gives the same pixels and saves a pass. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/normalize.h"
#include "image/resize.h"
#include "kernels/image.h"
#include "operators/openvino/preprocess_info.h"

typedef struct job {
    const ocrprep_preprocess *info;
    image_batch source, target;
    bool reverses; /* from RGB order to BGR */
    int group;     /* channels that are resized together: all of an interleaved image's, or else 1 */
    resize_plan *plan;
    void *converted, *gathered, *resized;
    float *row;
} job;

/* The index of a channel's first sample in an image, and the distance to its next. */
static size_t first_sample(const image_batch *batch, int image, int channel)
{
    const size_t area = (size_t)batch->width * batch->height;
    return (size_t)image * batch->channels * area + channel * (batch->planar ? area : 1);
}

static size_t sample_step(const image_batch *batch)
{
    return batch->planar ? 1 : batch->channels;
}

static void convert_420(const image_batch *planes, bool is_nv12, uint8_t *rgb)
{
    const size_t width = planes->width;
    const uint8_t *u = planes[1].data;
    const yuv_planes frame = {planes->data, u, is_nv12 ? u + 1 : planes[2].data, width, is_nv12 ? width : width / 2,
                              1 + is_nv12};
    const image_kernels *kernels = image_kernels_in_use();
    for (int y = 0; y < planes->height; y++)
        kernels->yuv_row(&YUV_VIDEO_RANGE, &frame, 0, y, planes->width, rgb + y * width * 3);
}

/* The group of channels that starts with this one. */
static raster source_group(const job *work, int image, int channel)
{
    const image_batch *source = &work->source;
    const size_t size = ocrprep_type_size(source->type), step = sample_step(source);
    uint8_t *first = (uint8_t *)source->data + first_sample(source, image, channel) * size;
    if (work->gathered) {
        for (size_t i = 0; i < (size_t)source->width * source->height; i++)
            memcpy((uint8_t *)work->gathered + i * size, first + i * step * size, size);
        first = work->gathered;
    }
    return raster_packed(first, source->width, source->height, work->group, source->type);
}

static void store_row(const image_batch *target, const float *row, size_t first)
{
    const size_t step = sample_step(target), width = target->width;
    if (target->type == OCRPREP_FLOAT32) {
        for (size_t x = 0; x < width; x++)
            ((float *)target->data)[first + x * step] = row[x];
        return;
    }
    for (size_t x = 0; x < width; x++)
        ((uint8_t *)target->data)[first + x * step] = row[x] > 0 ? (uint8_t)lrintf(MIN(row[x], 255)) : 0;
}

/* Makes one output channel from channel `from` of pixels that have the output's size. */
static void write_channel(const job *work, raster pixels, int from, int image, int channel)
{
    const ocrprep_preprocess *info = work->info;
    const channel_record record = info->channel_count ? info->channels[channel] : (channel_record){.std_scale = 1};
    const normalize_rule rule = {1, {from}, {info->variant == OCRPREP_MEAN_VALUE ? record.mean_value : 0}, {1}};
    const float *mean = record.mean_data && info->variant == OCRPREP_MEAN_IMAGE ? record.mean_data->data : NULL;
    for (int y = 0; y < pixels.height; y++) {
        const size_t before = (size_t)y * pixels.width;
        normalize_interleaved(raster_part(pixels, 0, y, pixels.width, 1), &rule, work->row, 0);
        if (mean || record.std_scale != 1)
            normalize_mean_image(raster_packed(work->row, pixels.width, 1, 1, OCRPREP_FLOAT32),
                                 (const float *[4]){mean ? mean + before : NULL}, (float[4]){record.std_scale},
                                 work->row, 0, 0);
        store_row(&work->target, work->row,
                  first_sample(&work->target, image, channel) + before * sample_step(&work->target));
    }
}

static ocrprep_status write_image(const job *work, int image, ocrprep_error *error)
{
    const image_batch *target = &work->target;
    const raster resized = raster_packed(work->resized, target->width, target->height, work->group, work->source.type);
    for (int first = 0; first < target->channels; first += work->group) {
        TRY(resize_rows(work->plan, source_group(work, image, first), 0, resized, 0, error));
        for (int c = first; c < MIN(first + work->group, target->channels); c++)
            write_channel(work, resized, c - first, image, work->reverses ? 2 - c : c);
    }
    return OCRPREP_OK;
}

static ocrprep_status prepare(job *work, const image_batch *planes, ocrprep_error *error)
{
    const ocrprep_color_format color = work->info->color;
    image_batch *source = &work->source;
    const size_t area = (size_t)source->width * source->height, size = ocrprep_type_size(source->type);
    if (color_is_420(color)) {
        source->data = work->converted = alloc_array(area, 3);
        if (!work->converted)
            return FAIL_MEMORY(error);
        source->channels = 3;
        convert_420(planes, color == OCRPREP_COLOR_NV12, work->converted);
    }
    work->reverses = color == OCRPREP_COLOR_RGB || color == OCRPREP_COLOR_RGBX || color_is_420(color);
    const bool gathers = !source->planar && source->channels > 4;
    work->group = source->planar || gathers ? 1 : source->channels;
    work->gathered = gathers ? alloc_array(area, size) : NULL;
    work->resized = alloc_array((size_t)work->target.width * work->target.height, work->group * size);
    work->row = alloc_array(work->target.width, sizeof *work->row);
    if ((gathers && !work->gathered) || !work->resized || !work->row)
        return FAIL_MEMORY(error);
    const resize_spec spec = {source->width,
                              source->height,
                              work->target.width,
                              work->target.height,
                              work->group,
                              source->type,
                              work->info->resize == OCRPREP_RESIZE_AREA ? FILTER_AREA : FILTER_LINEAR};
    return resize_plan_new(&spec, &work->plan, error);
}

ocrprep_status ocrprep_preprocess_apply(const ocrprep_preprocess *info, const ocrprep_tensor *const *inputs,
                                        size_t input_count, ocrprep_axes input_axes, ocrprep_tensor *output,
                                        ocrprep_axes output_axes, ocrprep_error *error)
{
    image_batch planes[3];
    job work = {info};
    TRY(preprocess_check(info, inputs, input_count, input_axes, output, output_axes, planes, &work.target, error));
    work.source = planes[0];
    ocrprep_status status = prepare(&work, planes, error);
    for (int image = 0; image < work.target.count && status == OCRPREP_OK; image++)
        status = write_image(&work, image, error);
    resize_plan_free(work.plan);
    free(work.converted);
    free(work.gathered);
    free(work.resized);
    free(work.row);
    return status;
}
