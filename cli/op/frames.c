#include "op/frames.h"

#include <ocrprep/codecs.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Samples in an output: enough for any real image, and a slip of the finger is refused before it fills the memory. */
#define MOST_SAMPLES (1LL << 30)

static bool is_420(ocrprep_pixel_format format)
{
    return format == OCRPREP_PIXEL_NV21 || format == OCRPREP_PIXEL_NV12 || format == OCRPREP_PIXEL_I420;
}

bool op_is_raw(const op_call *call)
{
    return op_has(call, "source_width") || op_has(call, "source_height");
}

int op_integer_or(op_call *call, const char *name, int fallback)
{
    return op_has(call, name) ? op_integer(call, name) : fallback;
}

bool op_is_nchw(op_call *call, const char *name)
{
    return op_choice(call, name, (const char *const[]){"NHWC", "NCHW", NULL}) == 1;
}

ocrprep_tensor *op_new_images(op_call *call, ocrprep_type type, int64_t batch, int64_t width, int64_t height,
                              int64_t channels, bool planar)
{
    if (width < 1 || height < 1 || channels < 1 || (double)(batch + !batch) * width * height * channels > MOST_SAMPLES)
        op_fail(call, "the output cannot be %lld x %lld x %lld: it holds from 1 to %lld samples", (long long)width,
                (long long)height, (long long)channels, MOST_SAMPLES);
    const int64_t shapes[2][4] = {{batch, height, width, channels}, {batch, channels, height, width}};
    ocrprep_tensor *tensor = NULL;
    if (op_ready(call))
        op_check(call, ocrprep_tensor_new(type, 4 - !batch, shapes[planar] + !batch, &tensor, op_error(call)));
    return tensor;
}

static const ocrprep_tensor *picture_as(op_call *call, ocrprep_view picture, const ocrprep_pixel_format *format)
{
    ocrprep_image_process_options options;
    ocrprep_image_process_options_init(&options, sizeof options);
    options.source_format = picture.channels == 1 ? OCRPREP_PIXEL_GRAY : OCRPREP_PIXEL_RGB;
    options.dest_format = format ? *format : options.source_format;
    if (options.dest_format > OCRPREP_PIXEL_BGRA)
        op_fail(call, "img is an image file, not a %s frame", ocrprep_pixel_format_name(options.dest_format));
    const int channels = ocrprep_pixel_format_channels(options.dest_format);
    ocrprep_tensor *pixels =
        op_new_tensor(call, OCRPREP_UINT8, 3, (int64_t[]){picture.height, picture.width, channels});
    if (!pixels)
        return NULL;
    const ocrprep_frame source = {picture.pixels, picture.stride * picture.height, picture.width, picture.height,
                                  picture.stride};
    const ocrprep_surface target = {ocrprep_tensor_data(pixels),
                                    ocrprep_tensor_count(pixels),
                                    picture.width,
                                    picture.height,
                                    channels,
                                    OCRPREP_UINT8};
    return op_check(call, ocrprep_image_process(&options, source, target, op_error(call))) ? pixels : NULL;
}

const ocrprep_tensor *op_pixels(op_call *call, const ocrprep_pixel_format *format)
{
    if (op_integer(call, "stride") != 0)
        op_fail(call, "stride is for a raw frame, which also needs source_width and source_height");
    const char *path = op_text(call, "img");
    if (!path)
        return NULL;
    ocrprep_tensor *array = NULL;
    ocrprep_image *picture = NULL;
    ocrprep_status status = ocrprep_tensor_load(path, &array, op_error(call));
    if (status == OCRPREP_NOT_IMAGE)
        status = ocrprep_image_load(path, NULL, &picture, op_error(call));
    if (status != OCRPREP_OK) {
        op_fail(call, "img=%s: %s", path,
                status == OCRPREP_NOT_IMAGE
                    ? "not an image or a .npy file; a raw frame needs source_width and source_height"
                    : op_error(call)->message);
        return NULL;
    }
    const ocrprep_tensor *pixels =
        picture ? picture_as(call, ocrprep_image_view(picture), format) : op_keep(call, array);
    ocrprep_image_free(picture);
    return pixels;
}

ocrprep_frame op_frame_of(op_call *call, const ocrprep_tensor *pixels, ocrprep_pixel_format format)
{
    if (!pixels)
        return (ocrprep_frame){0};
    const int rank = ocrprep_tensor_rank(pixels), channels = ocrprep_pixel_format_channels(format);
    const int64_t *shape = ocrprep_tensor_shape(pixels);
    const bool fits = ocrprep_tensor_type(pixels) == OCRPREP_UINT8 &&
                      (rank == 3 ? shape[2] == channels : rank == 2 && channels == 1) && shape[0] <= INT_MAX &&
                      shape[1] <= INT_MAX;
    if (is_420(format) && (!fits || shape[0] % 3 || shape[1] % 2))
        op_fail(call, "%s in a .npy file is uint8 [H * 3 / 2, W], with even H and W",
                ocrprep_pixel_format_name(format));
    else if (!fits)
        op_fail(call, "%s in a .npy file is uint8 [H, W, %d]", ocrprep_pixel_format_name(format), channels);
    if (!op_ready(call))
        return (ocrprep_frame){0};
    return (ocrprep_frame){ocrprep_tensor_data(pixels), ocrprep_tensor_count(pixels), shape[1],
                           is_420(format) ? shape[0] / 3 * 2 : shape[0]};
}

/* Reads up to `capacity` bytes, and one more to see whether there is one. */
static void read_raw(op_call *call, const char *path, size_t capacity, ocrprep_frame *frame)
{
    ocrprep_tensor *bytes = op_new_tensor(call, OCRPREP_UINT8, 1, (int64_t[]){(int64_t)capacity + 1});
    if (!bytes)
        return;
    FILE *file = fopen(path, "rb");
    if (file) {
        frame->data = ocrprep_tensor_data(bytes);
        frame->size = fread(ocrprep_tensor_data(bytes), 1, capacity + 1, file);
    }
    if (!file || ferror(file))
        op_fail(call, "img=%s: %s", path, strerror(errno));
    if (file)
        fclose(file);
}

ocrprep_frame op_frame(op_call *call, ocrprep_pixel_format format)
{
    if (!op_is_raw(call))
        return op_frame_of(call, op_pixels(call, &format), format);
    const int width = op_integer(call, "source_width"), height = op_integer(call, "source_height");
    const int stride = op_integer(call, "stride");
    const char *path = op_text(call, "img"), *name = ocrprep_pixel_format_name(format);
    ocrprep_frame frame = {.width = width, .height = height, .stride = stride};
    const size_t whole = ocrprep_frame_size(format, width, height, stride);
    if (whole == 0 || whole > MOST_SAMPLES)
        op_fail(call, "a %s frame cannot be %d x %d with a stride of %d", name, width, height, stride);
    read_raw(call, path, whole, &frame);
    if (frame.size > whole)
        op_fail(call, "img=%s is longer than the %zu bytes of one %s frame of %d x %d", path, whole, name, width,
                height);
    return frame;
}
