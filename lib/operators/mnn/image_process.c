#include "ocrprep/image_process.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/warp.h"
#include "operators/mnn/frame.h"
#include "operators/mnn/pixel_format.h"

#define MNN_CUBIC (-0.5F)

/* Pixels that go through the steps together, in buffers that stay in the nearest cache. */
enum { RUN = 512 };

typedef struct job {
    const ocrprep_image_process_options *options;
    const image_kernels *kernels;
    yuv_planes planes;
    sampler source;
    homography to_source;
    bool only_crops;
    conversion colour;
    normalize_rule scaling;
    ocrprep_surface target;
} job;

void ocrprep_image_process_options_init(ocrprep_image_process_options *options, size_t size)
{
    const ocrprep_image_process_options defaults = {
        .size = size, .matrix = ocrprep_matrix_translate(0, 0), .normal = {1, 1, 1, 1}};
    memcpy(options, &defaults, MIN(size, sizeof defaults));
}

static ocrprep_status read_options(const ocrprep_image_process_options *given, ocrprep_image_process_options *options,
                                   ocrprep_error *error)
{
    if (given->size == 0 || given->size > sizeof *options)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the options were not initialised, or are from a later release");
    ocrprep_image_process_options_init(options, sizeof *options);
    memcpy(options, given, given->size);
    if ((unsigned)options->filter > OCRPREP_BICUBIC)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is not a filter", options->filter);
    if ((unsigned)options->wrap > OCRPREP_WRAP_REPEAT)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is not a wrap mode", options->wrap);
    for (int i = 0; i < 9; i++)
        if (!isfinite(options->matrix.m[i]))
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "entry %d of the matrix is not a finite number", i);
    return OCRPREP_OK;
}

static ocrprep_status check_target(ocrprep_surface *target, ocrprep_pixel_format format, ocrprep_error *error)
{
    const char *name = ocrprep_pixel_format_name(format);
    const int channels = ocrprep_pixel_format_channels(format);
    const bool is_float = target->type == OCRPREP_FLOAT32;
    if (is_float && !format_is_plain(format))
        return FAIL(error, OCRPREP_UNSUPPORTED, "%s has no float form; GRAY, RGB, BGR, RGBA and BGRA do", name);
    if (target->channels == 0)
        target->channels = channels;
    if (target->channels != channels && !(is_float && target->channels == 4))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has %d channels, not %d; only float output may be widened, to 4",
                    name, channels, target->channels);
    return surface_check(target, error);
}

/* Whether the matrix is a shift by whole pixels that keeps the whole output inside the source. */
static bool only_crops(const job *work)
{
    const double *m = work->to_source.m;
    return m[0] == 1 && m[1] == 0 && m[3] == 0 && m[4] == 1 && m[6] == 0 && m[7] == 0 && m[8] == 1 &&
           m[2] == floor(m[2]) && m[2] >= 0 && m[2] + work->target.width <= work->source.width && m[5] == floor(m[5]) &&
           m[5] >= 0 && m[5] + work->target.height <= work->source.height;
}

/* A conversion that only reorders is left to the normalising kernel. Constant channels have an alpha of 0. */
static normalize_rule scaling_of(const job *work)
{
    normalize_rule rule = {.channels = work->target.channels};
    for (int c = 0; c < work->colour.out_channels; c++) {
        const int from = work->colour.only_reorders ? work->colour.from[c] : c;
        if (from == CHANNEL_OPAQUE) {
            rule.beta[c] = (255 - work->options->mean[c]) * work->options->normal[c];
        } else {
            rule.from[c] = from;
            rule.mean[c] = work->options->mean[c];
            rule.alpha[c] = work->options->normal[c];
        }
    }
    return rule;
}

/* Samples the stretches that lie inside, and pads those between. */
static void sample_inside(const job *work, const float *xs, const float *ys, const uint8_t *outside, int count,
                          uint8_t *pixels)
{
    const size_t channels = work->source.channels;
    for (int start = 0, end; start < count; start = end) {
        const uint8_t *change = memchr(outside + start, !outside[start], count - start);
        end = change ? (int)(change - outside) : count;
        if (outside[start])
            memset(pixels + start * channels, work->options->padding, (end - start) * channels);
        else
            work->kernels->sample(&work->source, xs + start, ys + start, end - start, pixels + start * channels);
    }
}

/* The source pixels for a run of the output: in `buffer`, or where they already lie. */
static const uint8_t *sample_run(const job *work, int x, int y, int count, uint8_t *buffer)
{
    const sampler *source = &work->source;
    if (work->only_crops) {
        x += (int)work->to_source.m[2];
        y += (int)work->to_source.m[5];
        if (!source->yuv)
            return source->pixels + y * source->stride + (size_t)x * source->channels;
        work->kernels->yuv_row(&YUV_MNN, source->yuv, x, y, count, buffer);
        return buffer;
    }
    float xs[RUN], ys[RUN];
    uint8_t outside[RUN];
    const projected_row row = project_row(work->to_source.m, y);
    work->kernels->project(&row, x, count, xs, ys);
    const ocrprep_wrap wrap = work->options->wrap;
    if (wrap == OCRPREP_WRAP_ZERO || (wrap == OCRPREP_WRAP_CLAMP_TO_EDGE && !sampler_clamps(source)))
        work->kernels->confine(xs, ys, count, (float)(source->width - 1), (float)(source->height - 1), outside);
    if (wrap == OCRPREP_WRAP_ZERO)
        sample_inside(work, xs, ys, outside, count, buffer);
    else
        work->kernels->sample(source, xs, ys, count, buffer);
    return buffer;
}

static void write_run(const job *work, const uint8_t *pixels, int x, int y, int count)
{
    const ocrprep_surface *target = &work->target;
    const conversion *colour = &work->colour;
    const bool is_float = target->type == OCRPREP_FLOAT32;
    const size_t plane_size = target->planar ? target->stride * target->height : 0;
    const size_t pixel_size = (is_float ? sizeof(float) : 1) * (target->planar ? 1 : target->channels);
    uint8_t *out = (uint8_t *)target->data + y * target->stride + x * pixel_size;
    if (!is_float && !target->planar) {
        conversion_run(colour, work->kernels, pixels, count, out);
        return;
    }
    uint8_t converted[RUN * 4];
    int channels = colour->channels;
    if (!is_float || !colour->only_reorders) {
        conversion_run(colour, work->kernels, pixels, count, converted);
        pixels = converted;
        channels = colour->out_channels;
    }
    if (is_float)
        work->kernels->normalize(&work->scaling, pixels, channels, count, (float *)out, plane_size / sizeof(float));
    else
        for (int c = 0; c < channels; c++)
            work->kernels->reorder(&c, pixels, channels, count, out + c * plane_size, 1);
}

ocrprep_status ocrprep_image_process(const ocrprep_image_process_options *options, ocrprep_frame source,
                                     ocrprep_surface target, ocrprep_error *error)
{
    ocrprep_image_process_options whole;
    TRY(read_options(options, &whole, error));
    options = &whole;
    job work = {options, image_kernels_in_use(), .target = target};
    TRY(conversion_init(&work.colour, options->source_format, options->dest_format, error));
    TRY(frame_check(&source, options->source_format, &work.planes, error));
    TRY(check_target(&work.target, options->dest_format, error));

    work.source = (sampler){
        .pixels = source.data,
        .width = source.width,
        .height = source.height,
        .channels = work.colour.channels,
        .stride = source.stride,
        .yuv = format_is_420(options->source_format) && work.colour.channels == 3 ? &work.planes : NULL,
        .taps = filter_taps((image_filter)options->filter),
        .cubic_a = MNN_CUBIC,
        .ties_up = true,
        .border = options->wrap == OCRPREP_WRAP_REPEAT ? BORDER_WRAP : BORDER_REPLICATE,
    };
    work.to_source = homography_of(options->matrix);
    work.only_crops = only_crops(&work);
    work.scaling = scaling_of(&work);

    uint8_t sampled[RUN * 4];
    for (int y = 0; y < target.height; y++) {
        for (int x = 0; x < target.width; x += RUN) {
            const int count = MIN(RUN, target.width - x);
            write_run(&work, sample_run(&work, x, y, count, sampled), x, y, count);
        }
    }
    return OCRPREP_OK;
}

ocrprep_status ocrprep_image_process_draw(ocrprep_surface image, const int32_t *spans, size_t count,
                                          const uint8_t *colour, ocrprep_error *error)
{
    const size_t channels = image.channels;
    if (image.type != OCRPREP_UINT8 || image.planar || (channels != 1 && channels != 3 && channels != 4))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "drawing needs interleaved uint8 pixels of 1, 3 or 4 channels");
    TRY(surface_check(&image, error));
    for (size_t i = 0; i < count; i++) {
        const int32_t y = spans[3 * i], left = MAX(spans[3 * i + 1], 0), right = MIN(spans[3 * i + 2], image.width - 1);
        for (int x = left; x <= right && y >= 0 && y < image.height; x++)
            memcpy((uint8_t *)image.data + y * image.stride + x * channels, colour, channels);
    }
    return OCRPREP_OK;
}
