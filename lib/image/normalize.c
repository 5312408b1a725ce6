#include "image/normalize.h"

#include "kernels/image.h"

static void normalize_float_row(const normalize_rule *rule, const float *pixels, int channels, int count, float *out,
                                size_t plane_stride)
{
    const size_t pixel_step = plane_stride ? 1 : rule->channels, channel_step = plane_stride ? plane_stride : 1;
    for (int x = 0; x < count; x++, pixels += channels, out += pixel_step)
        for (int c = 0; c < rule->channels; c++)
            out[c * channel_step] = normalize_value(rule, c, pixels[rule->from[c]]);
}

void normalize_planar(raster source, const normalize_rule *rule, float *target, size_t row_stride, size_t plane_stride)
{
    const image_kernels *kernels = image_kernels_in_use();
    for (int y = 0; y < source.height; y++) {
        const void *row = raster_row(source, y);
        if (source.type == OCRPREP_FLOAT32)
            normalize_float_row(rule, row, source.channels, source.width, target + y * row_stride, plane_stride);
        else
            kernels->normalize(rule, row, source.channels, source.width, target + y * row_stride, plane_stride);
    }
}

void normalize_interleaved(raster source, const normalize_rule *rule, float *target, size_t row_stride)
{
    normalize_planar(source, rule, target, row_stride, 0);
}

void normalize_mean_image(raster source, const float *const means[4], const float scales[4], float *target,
                          size_t row_stride, size_t plane_stride)
{
    const size_t channels = source.channels, width = source.width, step = plane_stride ? 1 : channels;
    for (int y = 0; y < source.height; y++) {
        const void *row = raster_row(source, y);
        for (size_t c = 0; c < channels; c++) {
            const float *mean = means[c] ? means[c] + y * width : NULL, scale = scales[c];
            float *out = target + y * row_stride + c * (plane_stride ? plane_stride : 1);
            for (size_t x = 0, i = c; x < width; x++, i += channels) {
                const float sample =
                    source.type == OCRPREP_FLOAT32 ? ((const float *)row)[i] : ((const uint8_t *)row)[i];
                out[x * step] = (sample - (mean ? mean[x] : 0)) / scale;
            }
        }
    }
}
