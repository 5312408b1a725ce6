/* 3 x 3 convolutions by Winograd's method, on tiles of 4 x 4 outputs. Part of conv_vector.h.
 *
 * A tile's inputs are transformed along both axes, each transformed point is multiplied by its
 * own matrix of weights, and the products are transformed back. Along one axis:
 * - stride 1 is F(4, 3) on the points 0, 1, -1, 2, -2 and infinity: 6 products, not 12;
 * - stride 2 is F(4, 2) on 0, 1, -1, 2 and infinity for the outer taps, which see only the even
 *   inputs, and four plain products for the middle tap: 9 products, not 12. */
#ifndef KERNELS_CONV_WINOGRAD_H
#define KERNELS_CONV_WINOGRAD_H

#include "kernels/conv_product.h"

enum {
    TILE = CONV_BAND,
    MOST_POINTS = CONV_MOST_INPUTS,
    MATRICES = 6, /* along one axis; at stride 2 the middle tap's points share the last */
    MOST_TILES = 24,
};

INLINE int points_at(int stride)
{
    return stride == 1 ? 6 : 9;
}

INLINE vec scaled_add(float factor, vec v, vec sum)
{
    return vec_fma(vec_splat(factor), v, sum);
}

INLINE void transform_taps(vec g0, vec g1, vec g2, vec out[MATRICES], int stride)
{
    if (stride == 1) {
        out[0] = g0 * 0.25F;
        out[1] = (g0 + g2 + g1) * (-1.F / 6);
        out[2] = (g0 + g2 - g1) * (-1.F / 6);
        out[3] = scaled_add(2, g1, scaled_add(4, g2, g0)) * (1.F / 24);
        out[4] = scaled_add(-2, g1, scaled_add(4, g2, g0)) * (1.F / 24);
        out[5] = g2;
    } else {
        out[0] = g0 * 0.5F;
        out[1] = (g0 + g2) * 0.5F;
        out[2] = (g2 - g0) * (1.F / 6);
        out[3] = scaled_add(2, g2, g0) * (1.F / 6);
        out[4] = g2;
        out[5] = g1;
    }
}

INLINE void transform_inputs(const vec *d, vec *out, int stride)
{
    if (stride == 1) {
        vec even4 = scaled_add(-4, d[2], d[4]);
        vec odd4 = scaled_add(-4, d[1], d[3]);
        vec even = d[4] - d[2];
        vec odd = d[3] - d[1];
        out[0] = scaled_add(4, d[0] - d[2], even);
        out[1] = even4 + odd4;
        out[2] = even4 - odd4;
        out[3] = scaled_add(2, odd, even);
        out[4] = scaled_add(-2, odd, even);
        out[5] = scaled_add(-4, odd, d[5] - d[3]);
    } else {
        vec outer = d[6] - d[2];
        vec inner = d[4] - d[6];
        out[0] = scaled_add(2, d[0] - d[4], outer);
        out[1] = scaled_add(2, d[2], inner);
        out[2] = scaled_add(2, d[2] - d[4], -inner);
        out[3] = outer;
        out[4] = scaled_add(-2, outer, d[8] - d[4]);
        UNROLL
        for (int i = 0; i < TILE; i++)
            out[5 + i] = d[2 * i + 1];
    }
}

INLINE void transform_products(const vec *m, vec out[TILE], int stride)
{
    vec sum = m[1] + m[2];
    vec difference = m[1] - m[2];
    if (stride == 1) {
        vec sum2 = m[3] + m[4];
        vec difference2 = m[3] - m[4];
        out[0] = m[0] + sum + sum2;
        out[1] = scaled_add(2, difference2, difference);
        out[2] = scaled_add(4, sum2, sum);
        out[3] = scaled_add(8, difference2, difference) + m[5];
    } else {
        out[0] = m[0] + m[3] + sum + m[5];
        out[1] = scaled_add(2, m[3], difference) + m[6];
        out[2] = scaled_add(4, m[3], sum) + m[7];
        out[3] = scaled_add(8, m[3], difference) + (m[4] + m[8]);
    }
}

static size_t matrix_size(const conv_layer *layer)
{
    return (size_t)layer->inputs * (size_t)layer->out_pitch;
}

static void winograd_pack(const conv_layer *layer, const float *plain, float *packed)
{
    size_t size = matrix_size(layer);
    for (size_t at = 0; at < size; at += LANES) {
        vec rows[3][MATRICES];
        UNROLL
        for (size_t y = 0; y < 3; y++) {
            const float *taps = plain + 3 * y * size + at;
            transform_taps(vec_load(taps), vec_load(taps + size), vec_load(taps + 2 * size), rows[y], layer->stride);
        }
        for (size_t x = 0; x < MATRICES; x++) {
            vec column[MATRICES];
            transform_taps(rows[0][x], rows[1][x], rows[2][x], column, layer->stride);
            UNROLL
            for (size_t y = 0; y < MATRICES; y++)
                vec_store(packed + (y * MATRICES + x) * size + at, column[y]);
        }
    }
}

/* Tiles multiplied at once. Few keep the scratch memory in the cache; many spread the cost of
 * fetching large weights. */
static int tiles_at_once(const conv_layer *layer)
{
    return matrix_size(layer) > 1024 ? MOST_TILES : MOST_TILES / 2;
}

/* The scratch memory is a slot for each point, holding that point of every tile. A spare cache
 * line keeps the slots from competing for the same sets of the cache. */
static ptrdiff_t slot_size(const conv_layer *layer)
{
    ptrdiff_t pitch = layer->in_pitch > layer->out_pitch ? layer->in_pitch : layer->out_pitch;
    return (tiles_at_once(layer) * pitch) | (CONV_ALIGNMENT / (ptrdiff_t)sizeof(float));
}

/* Transforms the tile whose top left input is band->in[0][at] into the slots from `to`. */
INLINE void gather_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *to, ptrdiff_t slot, int stride)
{
    const int points = points_at(stride);
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
        vec rows[MOST_POINTS][MOST_POINTS];
        vec line[MOST_POINTS];
        for (int y = 0; y < points; y++) {
            const float *from = band->in[y] + at + channel;
            UNROLL
            for (int x = 0; x < points; x++)
                line[x] = vec_load(from + x * pitch);
            transform_inputs(line, rows[y], stride);
        }
        float *point = to + channel;
        for (int x = 0; x < points; x++, point += points * slot) {
            vec column[MOST_POINTS];
            UNROLL
            for (int y = 0; y < points; y++)
                line[y] = rows[y][x];
            transform_inputs(line, column, stride);
            UNROLL
            for (int y = 0; y < points; y++)
                vec_store(point + y * slot, column[y]);
        }
    }
}

/* Turns the products in the slots from `from` into the tile at band->out[0][at]. */
INLINE void scatter_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t at, const float *from,
                         ptrdiff_t slot, int stride)
{
    const int points = points_at(stride);
    const ptrdiff_t pitch = layer->out_pitch;
    const vec floor = vec_splat(layer_floor(layer));
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
        vec columns[MOST_POINTS][TILE];
        vec line[MOST_POINTS];
        const float *point = from + channel;
        for (int x = 0; x < points; x++, point += points * slot) {
            UNROLL
            for (int y = 0; y < points; y++)
                line[y] = vec_load(point + y * slot);
            transform_products(line, columns[x], stride);
        }
        vec bias = vec_load(layer->bias + channel);
        for (int y = 0; y < TILE; y++) {
            vec row[TILE];
            UNROLL
            for (int x = 0; x < points; x++)
                line[x] = columns[x][y];
            line[1] += bias; /* this point enters every output once */
            transform_products(line, row, stride);
            UNROLL
            for (int x = 0; x < TILE; x++)
                row[x] = vec_max(row[x], floor);
            if (band->residual[y]) {
                const float *residual = band->residual[y] + at + channel;
                UNROLL
                for (int x = 0; x < TILE; x++)
                    row[x] += vec_load(residual + x * pitch);
            }
            float *out = band->out[y] + at + channel;
            UNROLL
            for (int x = 0; x < TILE; x++)
                vec_store(out + x * pitch, row[x]);
        }
    }
}

static ptrdiff_t matrix_of(int point)
{
    return point < MATRICES ? point : MATRICES - 1;
}

/* Each point's products go one slot down, over inputs that have been used and are still cached. */
static void multiply_points(const conv_layer *layer, float *slots, int tiles)
{
    const int points = points_at(layer->stride);
    const ptrdiff_t slot = slot_size(layer);
    const ptrdiff_t matrix = (ptrdiff_t)matrix_size(layer);
    for (int x = 0; x < points; x++) {
        for (int y = 0; y < points; y++, slots += slot) {
            product p = {
                .in = {slots + slot},
                .in_step = layer->in_pitch,
                .depth = layer->inputs,
                .weights = layer->weights + (matrix_of(y) * MATRICES + matrix_of(x)) * matrix,
                .pitch = layer->out_pitch,
                .out = slots,
                .rows = tiles,
            };
            multiply(&p, false);
        }
    }
}

INLINE void winograd_band(const conv_layer *layer, const conv_band *band, float *slots, int stride)
{
    const ptrdiff_t slot = slot_size(layer);
    const int across = (band->width + TILE - 1) / TILE;
    const int total = across * band->images;
    for (int next = 0; next < total;) {
        ptrdiff_t outputs[MOST_TILES];
        ptrdiff_t tiles = 0;
        for (; next < total && tiles < tiles_at_once(layer); next++, tiles++) {
            ptrdiff_t image = next / across;
            ptrdiff_t x = (ptrdiff_t)(next % across) * TILE;
            ptrdiff_t at = image * (ptrdiff_t)band->in_step + (x * stride - 1) * layer->in_pitch;
            gather_tile(band, at, layer->in_pitch, slots + slot + tiles * layer->in_pitch, slot, stride);
            outputs[tiles] = image * (ptrdiff_t)band->out_step + x * layer->out_pitch;
        }
        multiply_points(layer, slots, (int)tiles);
        for (ptrdiff_t i = 0; i < tiles; i++)
            scatter_tile(layer, band, outputs[i], slots + i * layer->out_pitch, slot, stride);
    }
}

static void winograd_convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    if (layer->stride == 1)
        winograd_band(layer, band, scratch, 1);
    else
        winograd_band(layer, band, scratch, 2);
}

#endif
