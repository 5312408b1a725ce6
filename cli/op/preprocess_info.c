#include "op/frames.h"

#include <ocrprep/preprocess_info.h>

#include <string.h>

#define MOST_CHANNELS 256

typedef struct input {
    const ocrprep_tensor *planes[3];
    size_t count;
    bool planar;
} input;

/* A copy of some data as a batch of one. */
static const ocrprep_tensor *batch_of(op_call *call, ocrprep_type type, const int64_t shape[3], const void *data,
                                      size_t stride)
{
    ocrprep_tensor *batch = op_new_tensor(call, type, 4, (int64_t[]){1, shape[0], shape[1], shape[2]});
    const size_t row_size = shape[1] * shape[2] * ocrprep_type_size(type);
    for (int64_t y = 0; batch && row_size && y < shape[0]; y++)
        memcpy((char *)ocrprep_tensor_data(batch) + y * row_size, (const char *)data + y * (stride ? stride : row_size),
               row_size);
    return batch;
}

static input read_frame(op_call *call, ocrprep_pixel_format format)
{
    const ocrprep_frame frame = op_frame(call, format);
    const size_t whole = ocrprep_frame_size(format, frame.width, frame.height, frame.stride);
    if (frame.size < whole)
        op_fail(call, "img has %zu bytes; a frame of %d x %d takes %zu", frame.size, frame.width, frame.height, whole);
    if (!op_ready(call))
        return (input){{NULL}};
    const int64_t shape[] = {frame.height, frame.width, ocrprep_pixel_format_channels(format)};
    input read = {{batch_of(call, OCRPREP_UINT8, shape, frame.data, frame.stride)}, 1};
    if (format != OCRPREP_PIXEL_NV12 && format != OCRPREP_PIXEL_I420)
        return read;
    const bool paired = format == OCRPREP_PIXEL_NV12;
    const int64_t chroma_shape[] = {frame.height / 2, frame.width / 2, paired ? 2 : 1};
    const size_t luma_stride = frame.stride ? frame.stride : (size_t)frame.width;
    const size_t stride = paired ? luma_stride : (luma_stride + 1) / 2;
    const uint8_t *chroma = frame.data + luma_stride * frame.height;
    for (; read.count < (paired ? 2U : 3U); chroma += stride * chroma_shape[0])
        read.planes[read.count++] = batch_of(call, OCRPREP_UINT8, chroma_shape, chroma, stride);
    return read;
}

static input read_input(op_call *call, ocrprep_color_format color)
{
    static const ocrprep_pixel_format formats[] = {
        [OCRPREP_COLOR_RAW] = OCRPREP_PIXEL_RGB,   [OCRPREP_COLOR_RGB] = OCRPREP_PIXEL_RGB,
        [OCRPREP_COLOR_BGR] = OCRPREP_PIXEL_BGR,   [OCRPREP_COLOR_RGBX] = OCRPREP_PIXEL_RGBA,
        [OCRPREP_COLOR_BGRX] = OCRPREP_PIXEL_BGRA, [OCRPREP_COLOR_NV12] = OCRPREP_PIXEL_NV12,
        [OCRPREP_COLOR_I420] = OCRPREP_PIXEL_I420,
    };
    if (op_is_raw(call) && color == OCRPREP_COLOR_RAW)
        op_fail(call, "a raw frame needs a color_format that says what its bytes are");
    if (op_is_raw(call) || color == OCRPREP_COLOR_NV12 || color == OCRPREP_COLOR_I420)
        return read_frame(call, formats[color]);
    const ocrprep_tensor *pixels = op_pixels(call, color == OCRPREP_COLOR_RAW ? NULL : &formats[color]);
    const int rank = pixels ? ocrprep_tensor_rank(pixels) : 0;
    if (rank != 2 && rank != 3)
        return (input){{pixels}, 1, op_is_nchw(call, "input_format")};
    const int64_t *sides = ocrprep_tensor_shape(pixels), shape[] = {sides[0], sides[1], rank == 3 ? sides[2] : 1};
    return (input){{batch_of(call, ocrprep_tensor_type(pixels), shape, ocrprep_tensor_data(pixels), 0)}, 1};
}

/* One number serves every channel. */
static void read_per_channel(op_call *call, const char *name, int channels, double *values)
{
    const int count = op_reals(call, name, 1, MOST_CHANNELS, values);
    if (count != 1 && count != channels)
        op_fail(call, "%s has %d numbers for %d channels", name, count, channels);
    for (int c = count; c < channels; c++)
        values[c] = values[0];
}

static void read_means(op_call *call, ocrprep_preprocess *info, int channels)
{
    double means[MOST_CHANNELS] = {0}, scales[MOST_CHANNELS] = {0};
    if (op_has(call, "meanValue")) {
        read_per_channel(call, "meanValue", channels, means);
        ocrprep_preprocess_set_variant(info, OCRPREP_MEAN_VALUE);
    }
    read_per_channel(call, "stdScale", channels, scales);
    op_check(call, ocrprep_preprocess_init(info, channels, op_error(call)));
    for (int c = 0; c < channels && op_ready(call); c++)
        op_check(call, ocrprep_preprocess_set_channel(info, c, (float)means[c], (float)scales[c], op_error(call)));
    if (op_has(call, "meanData"))
        op_check(call, ocrprep_preprocess_set_mean_image(info, op_tensor(call, "meanData"), OCRPREP_AXES_CHW,
                                                         op_error(call)));
    if (op_has(call, "variant"))
        ocrprep_preprocess_set_variant(
            info, op_choice(call, "variant", (const char *const[]){"MEAN_IMAGE", "MEAN_VALUE", "NONE", NULL}));
    else if (op_has(call, "meanValue") && op_has(call, "meanData"))
        op_fail(call, "meanValue and meanData are both given; variant says which to use");
}

static ocrprep_axes axes_of(bool planar)
{
    return planar ? OCRPREP_AXES_NCHW : OCRPREP_AXES_NHWC;
}

static void apply(op_call *call, ocrprep_preprocess *info)
{
    static const char *const colors[] = {"RAW", "RGB", "BGR", "RGBX", "BGRX", "NV12", "I420", NULL};
    static const char *const resizes[] = {"NO_RESIZE", "RESIZE_BILINEAR", "RESIZE_AREA", NULL};
    const ocrprep_color_format color = op_choice(call, "color_format", colors);
    ocrprep_preprocess_set_color_format(info, color);
    ocrprep_preprocess_set_resize(info, op_choice(call, "resize", resizes));
    const input read = read_input(call, color);
    if (op_ready(call) && (ocrprep_tensor_rank(read.planes[0]) != 4 || ocrprep_tensor_count(read.planes[0]) == 0))
        op_fail(call, "img must have 2 to 4 dimensions, none of them 0");
    if (op_is_nchw(call, "input_format") && !read.planar)
        op_fail(call, "input_format=NCHW needs a 4-D .npy file");
    if (!op_ready(call))
        return;
    const int64_t *shape = ocrprep_tensor_shape(read.planes[0]);
    const int64_t channels = color == OCRPREP_COLOR_RAW ? shape[read.planar ? 1 : 3] : 3;
    if (channels > MOST_CHANNELS) {
        op_fail(call, "img has %lld channels, and the limit is %d; is input_format right?", (long long)channels,
                MOST_CHANNELS);
        return;
    }
    read_means(call, info, (int)channels);
    const int width = op_integer_or(call, "width", (int)shape[2 + read.planar]);
    const int height = op_integer_or(call, "height", (int)shape[1 + read.planar]);
    const bool planar = op_is_nchw(call, "data_format");
    const bool is_float = op_choice(call, "type", (const char *const[]){"uint8", "float32", NULL});
    ocrprep_tensor *output =
        op_new_images(call, is_float ? OCRPREP_FLOAT32 : OCRPREP_UINT8, shape[0], width, height, channels, planar);
    if (output)
        op_check(call, ocrprep_preprocess_apply(info, read.planes, read.count, axes_of(read.planar), output,
                                                axes_of(planar), op_error(call)));
    op_output(call, "output", output);
}

static void run(op_call *call)
{
    ocrprep_preprocess *info = NULL;
    if (op_check(call, ocrprep_preprocess_new(&info, op_error(call))))
        apply(call, info);
    ocrprep_preprocess_free(info);
}

const op_spec preprocess_info_op = {
    "PreProcessInfo",
    "OpenVINO's colour conversion to BGR, resize, mean and scale",
    (const op_parameter[]){
        {"img", NULL, "an image file, a uint8 or float32 .npy ([H, W, C] or a 4-D batch), or a raw frame"},
        {"input_format", "NHWC", "of a 4-D batch: NHWC or NCHW"},
        {"color_format", "RAW", "RAW is left alone; RGB, BGR, RGBX, BGRX, NV12 and I420 become BGR"},
        RAW_FRAME_PARAMETERS,
        {"resize", "NO_RESIZE", "NO_RESIZE, RESIZE_BILINEAR or RESIZE_AREA"},
        {"width", OP_OPTIONAL, "of the output; by default the input's"},
        {"height", OP_OPTIONAL, "of the output; by default the input's"},
        {"meanValue", OP_OPTIONAL, "taken from each output channel"},
        {"meanData", OP_OPTIONAL, "a mean image: a float32 .npy [C, H, W] of the output's size"},
        {"stdScale", "1", "what each channel is then divided by"},
        {"variant", OP_OPTIONAL, "MEAN_IMAGE, MEAN_VALUE or NONE; by default, whichever mean is given"},
        {"type", "float32", "of the output: float32 or uint8"},
        {"data_format", "NCHW", "of the output: NCHW or NHWC"},
        {NULL},
    },
    "output",
    run,
};
