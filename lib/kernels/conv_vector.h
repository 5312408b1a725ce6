/* The network kernels, written once for every level.
 *
 * The including file defines `vec` (LANES floats, with C's arithmetic operators), `ivec` (LANES 32-bit sums, or as
 * many pairs of 16-bit numbers or fours of bytes) and the operations on them. conv_avx2.c says what each does. */
#ifndef KERNELS_CONV_VECTOR_H
#define KERNELS_CONV_VECTOR_H

#include "kernels/conv.h"
#include "kernels/conv_bytes.h"
#include "kernels/conv_frames.h"
#include "kernels/conv_picture.h"
#include "kernels/conv_winograd.h"

/* The choice goes by the layer alone, so that every level gives the same bits. */
typedef enum conv_method { IN_FLOATS, IN_BYTES, BY_WINOGRAD } conv_method;

/* With more inputs, Winograd's weights (8 times the size) no longer fit the cache, and the direct method is faster. */
enum { MOST_WINOGRAD_CHANNELS = 64 };

static conv_method method_of(const conv_layer *layer)
{
    if (layer->reads_picture)
        return IN_FLOATS;
    return layer->size == 3 && layer->stride == 1 && layer->inputs <= MOST_WINOGRAD_CHANNELS ? BY_WINOGRAD : IN_BYTES;
}

static size_t packed_size(const conv_layer *layer)
{
    const conv_method method = method_of(layer);
    if (method == IN_BYTES)
        return conv_bytes_size(layer->size * layer->size, layer->in_pitch, layer->out_pitch);
    return method == BY_WINOGRAD ? (size_t)(TILE_POINTS * point_size(layer)) : conv_plain_size(layer);
}

static size_t scratch_size(const conv_layer *layer)
{
    const conv_method method = method_of(layer);
    return method == BY_WINOGRAD ? winograd_scratch_size(layer) : method == IN_BYTES ? bytes_scratch_size(layer) : 0;
}

static void pack(const conv_layer *layer, const float *plain, float *packed)
{
    if (method_of(layer) == BY_WINOGRAD)
        winograd_pack(layer, plain, packed);
    else if (method_of(layer) == IN_BYTES)
        bytes_pack(layer_byte_shape(layer), plain, packed);
    else
        memcpy(packed, plain, conv_plain_size(layer) * sizeof *plain);
}

static void convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    if (method_of(layer) == BY_WINOGRAD)
        winograd_convolve(layer, band, scratch);
    else if (method_of(layer) == IN_BYTES)
        bytes_convolve(layer, band, scratch);
    else
        picture_convolve(layer, band);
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
