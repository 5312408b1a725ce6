/* Convolutions along the frames of a line, in 16-bit integers. Part of conv_vector.h.
 *
 * The inputs of one call are scaled together by their largest value, so that one sum can run through all the taps. */
#ifndef KERNELS_CONV_FRAMES_H
#define KERNELS_CONV_FRAMES_H

#include <string.h>

#include "kernels/conv_product.h"

/* What a weight of 1 stands for, in each of a vector of outputs. `plain` is at the first of those. */
static vec frame_weight_units(const frame_layer *layer, const float *plain)
{
    const ptrdiff_t count = (ptrdiff_t)layer->taps * layer->inputs;
    vec total = vec_splat(NEGLIGIBLE), largest = vec_splat(0);
    for (ptrdiff_t k = 0; k < count; k++) {
        const vec size = vec_abs(vec_load(plain + k * layer->out_pitch));
        total += size;
        largest = vec_max(size, largest);
    }
    /* Rounding may add a half to each weight, and the largest must fit 16 bits. */
    return vec_max(total, largest * 4) / (WEIGHTS_TOTAL - (float)count / 2);
}

static void pack_frames(const frame_layer *layer, const float *plain, float *packed)
{
    const ptrdiff_t pitch = layer->out_pitch, pairs = layer->in_pitch / 2, depth = layer->taps * pairs;
    for (ptrdiff_t column = 0; column < pitch; column += LANES) {
        const vec units = frame_weight_units(layer, plain + column), scale = 1 / units;
        vec_store(packed + column, units);
        float *to = packed + pitch + panel_index(0, column, depth, pitch);
        const ptrdiff_t step = panel_index(1, column, 1, pitch) - column;
        for (ptrdiff_t tap = 0; tap < layer->taps; tap++) {
            const float *from = plain + tap * layer->inputs * pitch + column;
            for (ptrdiff_t k = 0; k < layer->in_pitch; k += 2, to += step) {
                const vec even = k < layer->inputs ? vec_load(from + k * pitch) : vec_splat(0);
                const vec odd = k + 1 < layer->inputs ? vec_load(from + (k + 1) * pitch) : vec_splat(0);
                pairs_store(to, even * scale, odd * scale);
            }
        }
    }
}

/* Rounds the frames into a zero-padded row for each vector of channels. Returns what 1 stands for. */
static float gather_frames(const frame_layer *layer, const float *in, ptrdiff_t frames, int16_t *rows)
{
    const ptrdiff_t pitch = layer->in_pitch, padding = frame_reach(layer) * LANES;
    vec sizes = vec_splat(NEGLIGIBLE);
    for (ptrdiff_t i = 0; i < frames * pitch; i += LANES)
        sizes = vec_max(vec_abs(vec_load(in + i)), sizes);
    const float largest = vec_largest(sizes), scale = LARGEST_VALUE / largest;
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, rows += frames * LANES + 2 * padding) {
        memset(rows, 0, padding * sizeof *rows);
        for (ptrdiff_t x = 0; x < frames; x++)
            vec_store_i16(rows + padding + x * LANES, vec_load(in + x * pitch + channel) * scale);
        memset(rows + padding + frames * LANES, 0, padding * sizeof *rows);
    }
    return largest / LARGEST_VALUE;
}

static void convolve_frames(const frame_layer *layer, const float *in, float *out, int count, float *scratch)
{
    const ptrdiff_t frames = count, pitch = layer->out_pitch;
    int16_t *rows = (int16_t *)(scratch + frames * pitch);
    const float unit = gather_frames(layer, in, frames, rows);
    multiply_integers((integer_product){
        .in = rows,
        .weights = (const int16_t *)(layer->weights + pitch),
        .units = layer->weights,
        .out = scratch,
        .tiles = frames,
        .terms = layer->taps,
        .channels = layer->inputs,
        .pitch = pitch,
        .term_step = layer->dilation * LANES,
        .in_step = (frames + 2 * frame_reach(layer)) * LANES,
        .out_step = frames * LANES,
        .upcoming = (uintptr_t)layer->weights,
    });
    const vec floor = vec_splat(layer->relu ? 0 : -INFINITY);
    for (ptrdiff_t x = 0; x < frames; x++) {
        for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
            const vec sum = vec_load(scratch + channel * frames + x * LANES);
            vec value = vec_max(sum * unit + vec_load(layer->bias + channel), floor);
            if (layer->residual)
                value += vec_load(in + x * pitch + channel);
            vec_store(out + x * pitch + channel, value);
        }
    }
}

#endif
