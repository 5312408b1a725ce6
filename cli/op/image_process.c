#include "op/frames.h"

#include <string.h>
#include <strings.h>

enum { FORMAT_COUNT = OCRPREP_PIXEL_HSV_FULL + 1 };

/* MNN's names; those of the 4:2:0 formats work without their prefix too. */
static ocrprep_pixel_format read_format(op_call *call, const char *name)
{
    const char *names[FORMAT_COUNT + 1] = {NULL}, *given = op_text(call, name);
    for (int i = 0; i < FORMAT_COUNT; i++) {
        names[i] = ocrprep_pixel_format_name(i);
        if (given && strncmp(names[i], "YUV_", 4) == 0 && strcasecmp(given, names[i] + 4) == 0)
            return i;
    }
    return op_choice(call, name, names);
}

static ocrprep_frame read_source(op_call *call, ocrprep_pixel_format *format)
{
    if (op_has(call, "source_format") || op_is_raw(call)) {
        *format = read_format(call, "source_format");
        return op_frame(call, *format);
    }
    const ocrprep_tensor *pixels = op_pixels(call, NULL);
    const int64_t channels = pixels && ocrprep_tensor_rank(pixels) == 3 ? ocrprep_tensor_shape(pixels)[2] : 1;
    *format = channels == 1 ? OCRPREP_PIXEL_GRAY : channels == 4 ? OCRPREP_PIXEL_RGBA : OCRPREP_PIXEL_RGB;
    return op_frame_of(call, pixels, *format);
}

static ocrprep_matrix typed_matrix(op_call *call)
{
    double values[9] = {[8] = 1};
    const int count = op_reals(call, "matrix", 1, 9, values);
    if (count != 6 && count != 9)
        op_fail(call, "matrix takes 6 or 9 numbers, not %d", count);
    ocrprep_matrix matrix;
    for (int i = 0; i < 9; i++)
        matrix.m[i] = (float)values[i];
    return matrix;
}

static ocrprep_matrix read_matrix(op_call *call, ocrprep_frame source, ocrprep_surface target)
{
    const char *text = op_text(call, "matrix");
    const bool resizes = text && strcmp(text, "resize") == 0;
    ocrprep_matrix matrix =
        resizes ? ocrprep_matrix_resize(source.width, source.height, target.width, target.height) : typed_matrix(call);
    if (op_switch(call, "invert"))
        op_check(call, ocrprep_matrix_invert(matrix, &matrix, op_error(call)));
    return matrix;
}

/* One number serves every channel. With alpha, three leave it as it is. */
static void read_per_channel(op_call *call, const char *name, float values[4])
{
    if (!op_has(call, name))
        return;
    double given[4] = {0};
    const int count = op_reals(call, name, 1, 4, given);
    if (count == 2)
        op_fail(call, "%s takes 1, 3 or 4 numbers, not 2", name);
    for (int c = 0; c < (count == 1 ? 4 : count); c++)
        values[c] = (float)given[count == 1 ? 0 : c];
}

static uint8_t as_byte(op_call *call, const char *name, int value)
{
    if (value < 0 || value > 255)
        op_fail(call, "%s holds %d; it must be from 0 to 255", name, value);
    return (uint8_t)value;
}

static ocrprep_surface read_target(op_call *call, ocrprep_frame source, ocrprep_pixel_format format)
{
    const bool normalises = op_has(call, "mean") || op_has(call, "normal");
    ocrprep_surface target = {0};
    target.width = op_integer_or(call, "width", source.width);
    target.height = op_integer_or(call, "height", source.height);
    target.channels = op_integer_or(call, "channels", ocrprep_pixel_format_channels(format));
    target.planar = op_is_nchw(call, "data_format");
    const bool is_float =
        op_has(call, "type") ? op_choice(call, "type", (const char *const[]){"uint8", "float32", NULL}) : normalises;
    if (normalises && !is_float)
        op_fail(call, "mean and normal apply only to type=float32");
    target.type = is_float ? OCRPREP_FLOAT32 : OCRPREP_UINT8;
    return target;
}

static void draw(op_call *call, ocrprep_surface image)
{
    const ocrprep_tensor *spans = op_vector(call, "spans", OCRPREP_INT32);
    if (spans && (ocrprep_tensor_type(spans) != OCRPREP_INT32 || ocrprep_tensor_count(spans) % 3))
        op_fail(call, "spans must be int32 triples: y, left x, right x");
    int given[4] = {0};
    uint8_t colour[4] = {0};
    const int count = op_integers(call, "color", image.channels, image.channels, given);
    for (int c = 0; c < count; c++)
        colour[c] = as_byte(call, "color", given[c]);
    if (op_ready(call))
        op_check(call, ocrprep_image_process_draw(image, ocrprep_tensor_data(spans), ocrprep_tensor_count(spans) / 3,
                                                  colour, op_error(call)));
}

static void run(op_call *call)
{
    ocrprep_image_process_options options;
    ocrprep_image_process_options_init(&options, sizeof options);
    const ocrprep_frame source = read_source(call, &options.source_format);
    options.dest_format = op_has(call, "dest_format")                  ? read_format(call, "dest_format")
                          : options.source_format > OCRPREP_PIXEL_BGRA ? OCRPREP_PIXEL_RGB
                                                                       : options.source_format;
    ocrprep_surface target = read_target(call, source, options.dest_format);
    options.filter = op_choice(call, "filter", (const char *const[]){"NEAREST", "BILINEAR", "BICUBIC", NULL});
    options.wrap = op_choice(call, "wrap", (const char *const[]){"CLAMP_TO_EDGE", "ZERO", "REPEAT", NULL});
    options.matrix = read_matrix(call, source, target);
    options.padding = as_byte(call, "padding", op_integer(call, "padding"));
    read_per_channel(call, "mean", options.mean);
    read_per_channel(call, "normal", options.normal);

    ocrprep_tensor *output =
        op_new_images(call, target.type, 0, target.width, target.height, target.channels, target.planar);
    if (!output)
        return;
    target.data = ocrprep_tensor_data(output);
    target.size = ocrprep_tensor_count(output) * ocrprep_type_size(target.type);
    const bool draws = op_has(call, "spans") || op_has(call, "color");
    if (op_check(call, ocrprep_image_process(&options, source, target, op_error(call))) && draws)
        draw(call, target);
    op_output(call, "output", output);
}

const op_spec image_process_op = {
    "ImageProcess",
    "MNN's one-pass warp, colour conversion and normalisation; or its draw mode",
    (const op_parameter[]){
        {"img", NULL, "an image file, a uint8 .npy [H, W, C], or a raw frame"},
        {"source_format", OP_OPTIONAL,
         "RGBA, RGB, BGR, GRAY, BGRA, NV21, NV12 or I420; by default GRAY, RGB or RGBA, by img's channels"},
        RAW_FRAME_PARAMETERS,
        {"dest_format", OP_OPTIONAL,
         "the first five, YCrCb, YUV, HSV, HSV_FULL, XYZ, BGR555 or BGR565; by default the source's, or RGB"},
        {"width", OP_OPTIONAL, "of the output; by default the source's"},
        {"height", OP_OPTIONAL, "of the output; by default the source's"},
        {"matrix", "1,0,0,0,1,0", "from output to source, 6 or 9 numbers; or 'resize'. The default crops"},
        {"invert", "false", "the matrix goes from source to output, as OpenCV's do"},
        {"filter", "NEAREST", "NEAREST, BILINEAR or BICUBIC"},
        {"wrap", "CLAMP_TO_EDGE", "CLAMP_TO_EDGE, ZERO or REPEAT"},
        {"padding", "0", "the byte that ZERO fills with"},
        {"mean", OP_OPTIONAL, "taken from each output channel, on the scale of 0 to 255"},
        {"normal", OP_OPTIONAL, "what each is then multiplied by"},
        {"type", OP_OPTIONAL, "uint8 or float32; by default float32 with mean or normal, else uint8"},
        {"channels", OP_OPTIONAL, "4 widens float32 output with zeros"},
        {"data_format", "NHWC", "NHWC gives [H, W, C], NCHW gives [C, H, W]"},
        {"spans", OP_OPTIONAL, "draw mode: int32 triples of y, left x and right x, painted on the output"},
        {"color", OP_OPTIONAL, "draw mode: a byte for each channel"},
        {NULL},
    },
    "output",
    run,
};
