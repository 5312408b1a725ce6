/* Convolutions along the frames of a line, in 8-bit integers. Part of conv_vector.h.
 *
 * The inputs of one call are rounded together, so that one sum can run through all the taps. */
#ifndef KERNELS_CONV_FRAMES_H
#define KERNELS_CONV_FRAMES_H

#include <string.h>

#include "kernels/conv_byte_product.h"

enum { RUNS_AT_ONCE = 16 }; /* their inputs stay in the cache beside a panel of weights */

static byte_shape frame_byte_shape(const frame_layer *layer)
{
    return (byte_shape){layer->taps, layer->inputs, layer->in_pitch, layer->out_pitch};
}

static void pack_frames(const frame_layer *layer, const float *plain, float *packed)
{
    bytes_pack(frame_byte_shape(layer), plain, packed);
}

static void convolve_frames(const frame_layer *layer, const float *in, float *out, int count, float *scratch)
{
    const ptrdiff_t frames = count, reach = frame_reach(layer), pitch = layer->out_pitch;
    input_range range = {0};
    widen_range(&range, in, frames * layer->in_pitch);
    byte_product product = {frame_byte_shape(layer),
                            layer->weights,
                            layer->bias,
                            floor_of(layer->relu),
                            ((ptrdiff_t)conv_whole_runs(count) + 2 * reach) * LANES,
                            .inputs_as = choose_quantization(range)};
    for (ptrdiff_t tap = 0; tap < layer->taps; tap++)
        product.tap_offsets[tap] = tap * layer->dilation * LANES;
    uint8_t *planes = memset(scratch, product.inputs_as.zero_point, frame_scratch_size(layer, count) * sizeof *scratch);
    quantize_inputs(in, frames, layer->in_pitch, product.inputs_as, planes + reach * LANES, product.plane_size);
    for (ptrdiff_t x = 0; x < frames;) {
        byte_run runs[RUNS_AT_ONCE];
        int taken = 0;
        for (; taken < RUNS_AT_ONCE && x < frames; x += CONV_RUN)
            runs[taken++] = (byte_run){planes + x * LANES, layer->residual ? in + x * pitch : NULL, out + x * pitch};
        multiply_runs(&product, runs, taken, 1);
    }
}

#endif
