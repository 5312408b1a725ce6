/* A network's first layer, in floats. Part of conv_vector.h.
 *
 * A picture has no spare channels, so the inputs of a row of taps lie together. */
#ifndef KERNELS_CONV_PICTURE_H
#define KERNELS_CONV_PICTURE_H

#include "kernels/conv_panels.h"

/* One vector of channels of CONV_RUN outputs, whose taps begin `at` floats along the rows `in`. */
SPECIALISED void picture_run(conv_layer layer, const float *const *in, ptrdiff_t at, ptrdiff_t channel, float *out)
{
    const ptrdiff_t pitch = layer.out_pitch;
    const float *weights = layer.weights + channel;
    vec sums[CONV_RUN];
    UNROLL (x, CONV_RUN)
        sums[x] = vec_load(layer.bias + channel);
    for (int y = 0; y < layer.size; y++) {
        const float *from = in[y] + at;
        UNROLL (tap, layer.size * layer.inputs) {
            const vec weight = vec_load(weights);
            UNROLL (x, CONV_RUN)
                sums[x] = vec_fma(vec_splat(from[x * PICTURE_STRIDE * layer.inputs + tap]), weight, sums[x]);
            weights += pitch;
        }
    }
    const vec floor = vec_splat(floor_of(layer.relu));
    UNROLL (x, CONV_RUN)
        vec_store(out + x * pitch + channel, vec_max(sums[x], floor));
}

/* `layer` is a copy, so that the compiler knows that no output overwrites it. */
SPECIALISED void picture_band(conv_layer layer, const conv_band *band, int size, int inputs)
{
    layer.size = size;
    layer.inputs = inputs;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)band->images * CONV_BAND; row++) {
        const ptrdiff_t image = row / CONV_BAND, y = row % CONV_BAND;
        const ptrdiff_t at = image * (ptrdiff_t)band->in_step - (ptrdiff_t)(size / 2) * inputs;
        float *out = band->out[y] + image * band->out_step;
        for (ptrdiff_t channel = 0; channel < layer.out_pitch; channel += LANES) {
            for (ptrdiff_t x = 0, width = band->width; x < width; x += CONV_RUN)
                picture_run(layer, band->in + y * PICTURE_STRIDE, at + x * PICTURE_STRIDE * inputs, channel,
                            out + x * layer.out_pitch);
        }
    }
}

static void picture_convolve(const conv_layer *layer, const conv_band *band)
{
    if (layer->size == 1)
        picture_band(*layer, band, 1, layer->inputs);
    else if (layer->inputs == 1)
        picture_band(*layer, band, 3, 1);
    else
        picture_band(*layer, band, 3, 3);
}

#endif
