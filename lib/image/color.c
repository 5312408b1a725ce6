#include "image/color.h"

#include "core/error.h"
#include "kernels/image.h"

static void float_row_to_grey(const float *pixels, int channels, int red, int count, float *out)
{
    for (int x = 0; x < count; x++, pixels += channels)
        out[x] = 0.299F * pixels[red] + 0.587F * pixels[1] + 0.114F * pixels[2 - red];
}

void color_to_grey(raster source, channel_order order, raster target)
{
    static const grey_rule rules[] = {
        [ORDER_RGB] = {{GREY_RED, GREY_GREEN, GREY_BLUE}, 1 << (GREY_SHIFT - 1)},
        [ORDER_BGR] = {{GREY_BLUE, GREY_GREEN, GREY_RED}, 1 << (GREY_SHIFT - 1)},
    };
    if (source.channels < 3) {
        color_reorder(source, (const int[4]){0}, target);
        return;
    }
    const image_kernels *kernels = image_kernels_in_use();
    for (int y = 0; y < source.height; y++) {
        const void *row = raster_row(source, y);
        if (source.type == OCRPREP_FLOAT32)
            float_row_to_grey(row, source.channels, order == ORDER_RGB ? 0 : 2, source.width, raster_row(target, y));
        else
            kernels->to_grey(&rules[order], row, source.channels, source.width, raster_row(target, y));
    }
}

static void reorder_float_row(const int *from, const float *pixels, int channels, int count, float *out,
                              int out_channels)
{
    for (int x = 0; x < count; x++, pixels += channels)
        for (int c = 0; c < out_channels; c++)
            *out++ = from[c] == CHANNEL_OPAQUE ? 255 : pixels[from[c]];
}

void color_reorder(raster source, const int *from, raster target)
{
    const image_kernels *kernels = image_kernels_in_use();
    for (int y = 0; y < source.height; y++) {
        const void *row = raster_row(source, y);
        if (source.type == OCRPREP_FLOAT32)
            reorder_float_row(from, row, source.channels, source.width, raster_row(target, y), target.channels);
        else
            kernels->reorder(from, row, source.channels, source.width, raster_row(target, y), target.channels);
    }
}

ocrprep_status image_with_channels(ocrprep_view source, int channels, ocrprep_image **image, ocrprep_error *error)
{
    static const int repeated[4] = {0, 0, 0, CHANNEL_OPAQUE}, kept[4] = {0, 1, 2, CHANNEL_OPAQUE};
    if (source.channels == channels)
        return image_copy(source, image, error);
    TRY(ocrprep_image_new(source.width, source.height, channels, image, error));
    if (channels == 1)
        color_to_grey(raster_of_view(source), ORDER_RGB, raster_of_image(*image));
    else
        color_reorder(raster_of_view(source), source.channels < 3 ? repeated : kept, raster_of_image(*image));
    return OCRPREP_OK;
}
