/* The network kernels, written once for every level.
 *
 * The including file defines `vec` (LANES floats, with C's arithmetic operators), `ivec` (LANES 32-bit sums, or pairs
 * of 16-bit numbers) and the operations on them. conv_avx2.c says what each does. */
#ifndef KERNELS_CONV_VECTOR_H
#define KERNELS_CONV_VECTOR_H

#include "kernels/conv.h"
#include "kernels/conv_frames.h"
#include "kernels/conv_product.h"
#include "kernels/conv_winograd.h"

/* What remains, 1 x 1 layers and pictures, has no gaps among the inputs of a row of taps. */
static bool uses_winograd(const conv_layer *layer)
{
    return layer->size == 3 && layer->in_pitch % LANES == 0;
}

static size_t packed_size(const conv_layer *layer)
{
    return uses_winograd(layer) ? winograd_packed_size(layer) : conv_plain_size(layer);
}

static size_t scratch_size(const conv_layer *layer)
{
    return uses_winograd(layer) ? winograd_scratch_size(layer) : 0;
}

static void direct_pack(const conv_layer *layer, const float *plain, float *packed)
{
    const ptrdiff_t depth = (ptrdiff_t)layer->size * layer->size * layer->inputs;
    const ptrdiff_t pitch = layer->out_pitch;
    for (ptrdiff_t i = 0; i < depth * pitch; i += LANES)
        vec_store(packed + panel_index(i / pitch, i % pitch, depth, pitch), vec_load(plain + i));
}

static void pack(const conv_layer *layer, const float *plain, float *packed)
{
    if (uses_winograd(layer))
        winograd_pack(layer, plain, packed);
    else
        direct_pack(layer, plain, packed);
}

static void direct_row(const conv_layer *layer, const conv_band *band, int y, size_t image)
{
    float_product p = {
        .terms = layer->size,
        .weights = layer->weights,
        .bias = layer->bias,
        .floor = layer_floor(layer),
        .out = band->out[y] + image * band->out_step,
        .rows = band->width,
        .depth = (ptrdiff_t)layer->size * layer->inputs,
        .in_step = (ptrdiff_t)layer->stride * layer->in_pitch,
        .pitch = layer->out_pitch,
    };
    ptrdiff_t left = (ptrdiff_t)(layer->size / 2) * layer->in_pitch;
    for (int term = 0; term < p.terms; term++)
        p.in[term] = band->in[y * layer->stride + term] + image * band->in_step - left;
    multiply_floats(p);
    if (!band->residual[y])
        return;
    const float *residual = band->residual[y] + image * band->out_step;
    for (ptrdiff_t i = 0; i < p.rows * p.pitch; i += LANES)
        vec_store(p.out + i, vec_load(p.out + i) + vec_load(residual + i));
}

static void convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    if (uses_winograd(layer)) {
        winograd_convolve(layer, band, scratch);
        return;
    }
    for (int image = 0; image < band->images; image++) {
        for (int y = 0; y < CONV_BAND; y++)
            direct_row(layer, band, y, (size_t)image);
    }
}

static void upsample_add(const float *coarse, const float *fine, float *out, int width, int pitch)
{
    for (ptrdiff_t x = 0; x < width; x += 2, coarse += pitch) {
        for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
            ptrdiff_t at = x * pitch + channel;
            vec shared = vec_load(coarse + channel);
            vec_store(out + at, vec_load(fine + at) + shared);
            vec_store(out + at + pitch, vec_load(fine + at + pitch) + shared);
        }
    }
}

static void normalize(const uint8_t *in, float *out, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store(out + i, (vec_load_u8(in + i) - 127.5F) * (1 / 127.5F));
    for (; i < count; i++)
        out[i] = ((float)in[i] - 127.5F) * (1 / 127.5F);
}

static void quantize(const float *in, int8_t *out, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store_i8(out + i, vec_load(in + i));
    for (; i < count; i++)
        out[i] = (int8_t)lrintf(fminf(fmaxf(in[i], INT8_MIN), INT8_MAX));
}

#define CONV_VECTOR_KERNELS(level)                                                                               \
    {                                                                                                            \
        .name = (level), .lanes = LANES, .packed_size = packed_size, .scratch_size = scratch_size, .pack = pack, \
        .convolve = convolve, .pack_frames = pack_frames, .convolve_frames = convolve_frames,                    \
        .upsample_add = upsample_add, .normalize = normalize, .quantize = quantize,                              \
    }

#endif
