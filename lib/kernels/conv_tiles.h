/* A band is computed in tiles, from left to right. Part of conv_vector.h.
 *
 * On blank paper, tile after tile has the same inputs. The first is computed, and the rest copy its result. */
#ifndef KERNELS_CONV_TILES_H
#define KERNELS_CONV_TILES_H

#include <string.h>

#include "kernels/conv.h"
#include "kernels/inline.h"

typedef struct tile_place {
    ptrdiff_t in, out; /* floats from the start of the band's rows to its first input, and to its first output */
    int repeats;       /* tiles to its right that see the same inputs */
} tile_place;

/* Whether `count` floats of each row equal those `back` floats earlier, bit for bit. */
static bool rows_repeat(const float *const *rows, int row_count, ptrdiff_t at, ptrdiff_t back, ptrdiff_t count)
{
    for (int y = 0; y < row_count; y++) {
        if (memcmp(rows[y] + at, rows[y] + at - back, count * sizeof(float)) != 0)
            return false;
    }
    return true;
}

/* The tile of `width` outputs that begins at pixel `x`. */
SPECIALISED tile_place place_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t image, ptrdiff_t x,
                                  ptrdiff_t width)
{
    tile_place tile = {
        .in = image * (ptrdiff_t)band->in_step + (x * layer->stride - layer->size / 2) * layer->in_pitch,
        .out = image * (ptrdiff_t)band->out_step + x * layer->out_pitch,
    };
    const ptrdiff_t in_step = width * layer->stride * layer->in_pitch, out_step = width * layer->out_pitch;
    const ptrdiff_t size = ((width - 1) * layer->stride + layer->size) * layer->in_pitch;
    const int rows = conv_input_rows(layer->size, layer->stride);
    for (int next = 1; x + next * width < band->width; tile.repeats = next++) {
        /* Where tiles overlap, only the new columns need comparing after the first. */
        const ptrdiff_t known = next > 1 && size > in_step ? size - in_step : 0;
        if (!rows_repeat(band->in, rows, tile.in + next * in_step + known, in_step, size - known))
            break;
        if (band->residual[0] &&
            !rows_repeat(band->residual, CONV_BAND, tile.out + next * out_step, out_step, out_step))
            break;
    }
    return tile;
}

/* `size` is the floats in one row of the tile's outputs. */
static void repeat_tile(const conv_band *band, tile_place tile, ptrdiff_t size)
{
    for (int y = 0; y < CONV_BAND; y++) {
        float *out = band->out[y] + tile.out;
        for (int i = 1; i <= tile.repeats; i++)
            memcpy(out + i * size, out, size * sizeof *out);
    }
}

#endif
