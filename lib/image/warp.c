#include "image/warp.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/image.h"

/* Pixels whose positions are worked out together. */
enum { RUN = 512 };

static sampler sampler_of(raster source, const warp_options *options)
{
    sampler made = {
        .pixels = source.data,
        .width = source.width,
        .height = source.height,
        .channels = source.channels,
        .stride = source.stride,
        .is_float = source.type == OCRPREP_FLOAT32,
        .taps = filter_taps(options->filter),
        .cubic_a = OPENCV_CUBIC,
        .border = options->border,
    };
    for (int c = 0; c < source.channels; c++) {
        const float fill = (float)options->fill[c];
        if (made.is_float)
            memcpy(made.fill + c * sizeof fill, &fill, sizeof fill);
        else
            made.fill[c] = (uint8_t)lrint(CLAMP(options->fill[c], 0, 255));
    }
    return made;
}

void warp(raster source, const homography *to_source, const warp_options *options, raster target, int target_top)
{
    const image_kernels *kernels = image_kernels_in_use();
    const sampler from = sampler_of(source, options);
    float xs[RUN], ys[RUN];
    for (int y = 0; y < target.height; y++) {
        const projected_row row = project_row(to_source->m, target_top + y);
        for (int x = 0; x < target.width; x += RUN) {
            const int count = MIN(RUN, target.width - x);
            kernels->project(&row, x, count, xs, ys);
            kernels->sample(&from, xs, ys, count, raster_part(target, x, y, count, 1).data);
        }
    }
}

void warp_points(raster source, const float *x, const float *y, int count, const warp_options *options, void *pixels)
{
    const sampler from = sampler_of(source, options);
    image_kernels_in_use()->sample(&from, x, y, count, pixels);
}
