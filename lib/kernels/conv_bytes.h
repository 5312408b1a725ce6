/* Convolutions in 8-bit integers, on tiles of a band. Each tile's inputs are rounded together. Part of conv_vector.h.
 */
#ifndef KERNELS_CONV_BYTES_H
#define KERNELS_CONV_BYTES_H

#include "kernels/conv_byte_product.h"
#include "kernels/conv_tiles.h"

static byte_shape layer_byte_shape(const conv_layer *layer)
{
    return (byte_shape){(ptrdiff_t)layer->size * layer->size, layer->inputs, layer->in_pitch, layer->out_pitch};
}

/* Of a tile's inputs. */
static ptrdiff_t tile_columns(const conv_layer *layer)
{
    return (CONV_RUN - 1) * layer->stride + layer->size;
}

static size_t bytes_scratch_size(const conv_layer *layer)
{
    return (size_t)(conv_input_rows(layer->size, layer->stride) * tile_columns(layer) * layer->in_pitch) /
           sizeof(float);
}

static quantization quantize_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t at, uint8_t *planes)
{
    const ptrdiff_t rows = conv_input_rows(layer->size, layer->stride), columns = tile_columns(layer);
    const ptrdiff_t pitch = layer->in_pitch;
    input_range range = {0};
    for (ptrdiff_t y = 0; y < rows; y++)
        widen_range(&range, band->in[y] + at, columns * pitch);
    const quantization inputs_as = choose_quantization(range);
    for (ptrdiff_t y = 0; y < rows; y++)
        quantize_inputs(band->in[y] + at, columns, pitch, inputs_as, planes + y * columns * LANES,
                        rows * columns * LANES);
    return inputs_as;
}

static void bytes_convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    uint8_t *planes = (uint8_t *)scratch;
    const ptrdiff_t row_size = tile_columns(layer) * LANES, out_size = (ptrdiff_t)CONV_RUN * layer->out_pitch;
    byte_product product = {layer_byte_shape(layer), layer->weights, layer->bias, floor_of(layer->relu),
                            conv_input_rows(layer->size, layer->stride) * row_size};
    for (ptrdiff_t tap = 0; tap < product.shape.taps; tap++)
        product.tap_offsets[tap] = tap / layer->size * row_size + tap % layer->size * LANES;
    for (ptrdiff_t image = 0; image < band->images; image++) {
        for (ptrdiff_t x = 0; x < band->width;) {
            const tile_place tile = place_tile(layer, band, image, x, CONV_RUN);
            product.inputs_as = quantize_tile(layer, band, tile.in, planes);
            byte_run runs[CONV_BAND];
            for (ptrdiff_t y = 0; y < CONV_BAND; y++)
                runs[y] = (byte_run){planes + y * layer->stride * row_size,
                                     band->residual[y] ? band->residual[y] + tile.out : NULL, band->out[y] + tile.out};
            multiply_runs(&product, runs, CONV_BAND, layer->stride);
            repeat_tile(band, tile, out_size);
            x += CONV_RUN * (1 + (ptrdiff_t)tile.repeats);
        }
    }
}

#endif
