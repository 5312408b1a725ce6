/* 3 x 3 convolutions by Winograd's method, on tiles of 4 x 4 outputs. Part of conv_vector.h.
 *
 * A tile's inputs are transformed along both axes, each transformed value is multiplied by its own matrix of weights,
 * and the products are transformed back. Along one axis, where the definition needs 12 products:
 * - Stride 1 needs 6. It is F(4, 3) on the points 0, 1, -1, 2, -2 and infinity.
 * - Stride 2 needs 9. The outer taps see only the even inputs, which is F(4, 2) on 0, 1, -1, infinity and 2. The middle
 *   tap sees only the odd inputs; they are transformed so that their products add to those of the first four points. */
#ifndef KERNELS_CONV_WINOGRAD_H
#define KERNELS_CONV_WINOGRAD_H

#include <string.h>

#include "core/memory.h"
#include "kernels/conv_product.h"

enum {
    TILE = CONV_BAND,
    MOST_VALUES = CONV_MOST_INPUTS,
    MOST_POINTS = 6,
    MATRICES = 6,    /* along one axis: one for each point, after one for the middle tap at stride 2 */
    MOST_TILES = 24, /* multiplied at once: more would leave the cache, fewer would wait for the weights */
};

/* Along one axis. Value `point * stride` belongs to that point, and at stride 2 so does the next. */
SPECIALISED int values_at(int stride)
{
    return stride == 1 ? 6 : 9;
}

SPECIALISED int points_at(int stride)
{
    return stride == 1 ? 6 : 5;
}

SPECIALISED vec scaled_add(float factor, vec v, vec sum)
{
    return vec_fma(vec_splat(factor), v, sum);
}

SPECIALISED void transform_taps(vec g0, vec g1, vec g2, vec out[MATRICES], int stride)
{
    if (stride == 1) {
        out[0] = g0 * 0.25F;
        out[1] = (g0 + g2 + g1) * (-1.F / 6);
        out[2] = (g0 + g2 - g1) * (-1.F / 6);
        out[3] = scaled_add(2, g1, scaled_add(4, g2, g0)) * (1.F / 24);
        out[4] = scaled_add(-2, g1, scaled_add(4, g2, g0)) * (1.F / 24);
        out[5] = g2;
    } else {
        out[0] = g1;
        out[1] = g0 * 0.5F;
        out[2] = g0 + g2;
        out[3] = (g2 - g0) * (1.F / 3);
        out[4] = g2;
        out[5] = scaled_add(2, g2, g0) * (1.F / 6);
    }
}

SPECIALISED void transform_inputs(const vec *d, vec *out, int stride)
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
        out[1] = d[1] - d[5];
        out[2] = scaled_add(2, d[2], inner);
        out[3] = d[5] + d[3];
        out[4] = scaled_add(2, d[2] - d[4], -inner);
        out[5] = d[5] - d[3];
        out[6] = scaled_add(-2, outer, d[8] - d[4]);
        out[7] = d[7] - d[3];
        out[8] = outer;
    }
}

SPECIALISED void transform_products(const vec *m, vec out[TILE], int stride)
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
        /* Points 1 and -1 come doubled, which spares their inputs a halving. */
        vec half_difference = difference * 0.5F;
        out[0] = scaled_add(0.5F, sum, m[0] + m[4]);
        out[1] = scaled_add(2, m[4], half_difference);
        out[2] = scaled_add(4, m[4], sum * 0.5F);
        out[3] = scaled_add(8, m[4], half_difference + m[3]);
    }
}

static ptrdiff_t matrix_depth(const conv_layer *layer)
{
    return (ptrdiff_t)(layer->inputs + DEPTH_STEP - 1) / DEPTH_STEP * DEPTH_STEP;
}

static ptrdiff_t matrix_size(const conv_layer *layer)
{
    return matrix_depth(layer) * layer->out_pitch;
}

/* Transforms one vector of each of the nine taps, which are `tap` floats apart, into one vector of each matrix. */
SPECIALISED void pack_vector(const float *from, ptrdiff_t tap, float *to, ptrdiff_t matrix, int stride)
{
    vec rows[3][MATRICES];
    UNROLLED
    for (int y = 0; y < 3; y++, from += 3 * tap)
        transform_taps(vec_load(from), vec_load(from + tap), vec_load(from + 2 * tap), rows[y], stride);
    for (int x = 0; x < MATRICES; x++) {
        vec column[MATRICES];
        transform_taps(rows[0][x], rows[1][x], rows[2][x], column, stride);
        UNROLLED
        for (int y = 0; y < MATRICES; y++, to += matrix)
            vec_store(to, column[y]);
    }
}

static void winograd_pack(const conv_layer *layer, const float *plain, float *packed)
{
    static const float zeros[LANES];
    const ptrdiff_t depth = matrix_depth(layer);
    const ptrdiff_t pitch = layer->out_pitch;
    for (ptrdiff_t k = 0; k < depth; k++) {
        bool real = k < layer->inputs;
        for (ptrdiff_t column = 0; column < pitch; column += LANES)
            pack_vector(real ? plain + k * pitch + column : zeros, real ? layer->inputs * pitch : 0,
                        packed + panel_index(k, column, depth, pitch), matrix_size(layer), layer->stride);
    }
}

/* The scratch memory is a slot for each transformed value, which holds it for every tile. A spare cache
 * line keeps the slots from competing for the same sets of the cache. */
static ptrdiff_t slot_size(const conv_layer *layer)
{
    ptrdiff_t pitch = layer->in_pitch > layer->out_pitch ? layer->in_pitch : layer->out_pitch;
    return (MOST_TILES * pitch) | (CONV_ALIGNMENT / (ptrdiff_t)sizeof(float));
}

/* Transforms the tile whose top left input is band->in[0][at] into the slots from `to`. */
SPECIALISED void gather_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *to, ptrdiff_t slot,
                             int stride)
{
    const int values = values_at(stride);
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
        vec rows[MOST_VALUES][MOST_VALUES];
        vec line[MOST_VALUES];
        for (int y = 0; y < values; y++) {
            const float *from = band->in[y] + at + channel;
            UNROLLED
            for (int x = 0; x < values; x++)
                line[x] = vec_load(from + x * pitch);
            transform_inputs(line, rows[y], stride);
        }
        float *value = to + channel;
        for (int x = 0; x < values; x++, value += values * slot) {
            vec column[MOST_VALUES];
            UNROLLED
            for (int y = 0; y < values; y++)
                line[y] = rows[y][x];
            transform_inputs(line, column, stride);
            UNROLLED
            for (int y = 0; y < values; y++)
                vec_store(value + y * slot, column[y]);
        }
    }
}

/* Turns the products in the slots from `from` into the tile at band->out[0][at]. */
SPECIALISED void scatter_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t at, const float *from,
                              ptrdiff_t slot, int stride)
{
    const int points = points_at(stride);
    const ptrdiff_t pitch = layer->out_pitch;
    const vec floor = vec_splat(layer_floor(layer));
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES) {
        vec columns[MOST_POINTS][TILE];
        vec line[MOST_POINTS];
        const float *point = from + channel;
        for (int x = 0; x < points; x++, point += stride * values_at(stride) * slot) {
            UNROLLED
            for (int y = 0; y < points; y++)
                line[y] = vec_load(point + y * stride * slot);
            transform_products(line, columns[x], stride);
        }
        vec bias = vec_load(layer->bias + channel) * (float)stride;
        for (int y = 0; y < TILE; y++) {
            vec row[TILE];
            UNROLLED
            for (int x = 0; x < points; x++)
                line[x] = columns[x][y];
            line[1] += bias; /* every output takes 1 / stride of this point */
            transform_products(line, row, stride);
            UNROLLED
            for (int x = 0; x < TILE; x++)
                row[x] = vec_max(row[x], floor);
            if (band->residual[y]) {
                const float *residual = band->residual[y] + at + channel;
                UNROLLED
                for (int x = 0; x < TILE; x++)
                    row[x] += vec_load(residual + x * pitch);
            }
            float *out = band->out[y] + at + channel;
            UNROLLED
            for (int x = 0; x < TILE; x++)
                vec_store(out + x * pitch, row[x]);
        }
    }
}

SPECIALISED int matrix_of(int value, int stride)
{
    return stride == 1 ? value : value % 2 ? 0 : 1 + value / 2;
}

/* A point's sum goes one slot below its first value, over one that has been used and is still in the cache. */
static void multiply_points(const conv_layer *layer, float *slots, int tiles)
{
    const int stride = layer->stride;
    const int values = values_at(stride);
    const ptrdiff_t slot = slot_size(layer);
    const ptrdiff_t matrix = matrix_size(layer);
    /* At this pace the fetching goes through the matrices in the time that the products take. */
    const size_t pace = sizeof(vec) * MOST_SUMS * DEPTH_STEP * MATRICES * MATRICES / (values * values * tiles) + 1;
    matrix_sum p = {
        .rows = tiles,
        .depth = matrix_depth(layer),
        .in_step = layer->in_pitch,
        .pitch = layer->out_pitch,
        .upcoming = (uintptr_t)(layer->weights + stride * matrix),
        .upcoming_step = MIN(pace, FETCH_LINES * CONV_ALIGNMENT),
    };
    for (int left = 0; left < values; left += stride) {
        for (int top = 0; top < values; top += stride) {
            p.terms = 0;
            for (int x = left; x < MIN(left + stride, values); x++) {
                for (int y = top; y < MIN(top + stride, values); y++, p.terms++) {
                    p.in[p.terms] = slots + (1 + x * values + y) * slot;
                    p.weights[p.terms] =
                        layer->weights + (matrix_of(x, stride) * MATRICES + matrix_of(y, stride)) * matrix;
                }
            }
            p.out = slots + (left * values + top) * slot;
            multiply(&p, NULL);
        }
    }
}

/* A map that is kept for a later layer has left the cache by the time that its rows are used again. */
SPECIALISED void fetch_outputs(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch)
{
    for (ptrdiff_t i = 0; i < TILE * pitch; i += CONV_ALIGNMENT / sizeof(float)) {
        UNROLLED
        for (int y = 0; y < TILE; y++)
            __builtin_prefetch(band->out[y] + at + i, 1);
    }
}

/* Whether `count` floats of each row equal those `back` floats earlier, bit for bit. */
static bool rows_repeat(const float *const *rows, int row_count, ptrdiff_t at, ptrdiff_t back, ptrdiff_t count)
{
    for (int y = 0; y < row_count; y++) {
        if (memcmp(rows[y] + at, rows[y] + at - back, count * sizeof(float)) != 0)
            return false;
    }
    return true;
}

typedef struct tile_place {
    ptrdiff_t in, out; /* floats from the start of the band's rows */
    int repeats;       /* tiles to its right that see the same inputs, as they do on blank paper */
} tile_place;

SPECIALISED tile_place place_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t image, ptrdiff_t x,
                                  int stride)
{
    tile_place tile = {
        .in = image * (ptrdiff_t)band->in_step + (x * stride - 1) * layer->in_pitch,
        .out = image * (ptrdiff_t)band->out_step + x * layer->out_pitch,
    };
    const ptrdiff_t in_step = TILE * stride * layer->in_pitch;
    const ptrdiff_t out_step = TILE * layer->out_pitch;
    for (int next = 1; x + next * TILE < band->width; tile.repeats = next++) {
        if (!rows_repeat(band->in, values_at(stride), tile.in + next * in_step, in_step,
                         values_at(stride) * layer->in_pitch))
            break;
        if (band->residual[0] && !rows_repeat(band->residual, TILE, tile.out + next * out_step, out_step, out_step))
            break;
    }
    return tile;
}

static void repeat_tile(const conv_band *band, tile_place tile, ptrdiff_t pitch)
{
    for (int y = 0; y < TILE; y++) {
        float *out = band->out[y] + tile.out;
        for (int i = 1; i <= tile.repeats; i++)
            memcpy(out + i * TILE * pitch, out, TILE * pitch * sizeof *out);
    }
}

SPECIALISED void winograd_band(const conv_layer *layer, const conv_band *band, float *slots, int stride)
{
    const ptrdiff_t slot = slot_size(layer);
    for (ptrdiff_t image = 0, x = 0; image < band->images;) {
        tile_place tiles[MOST_TILES];
        int count = 0;
        for (; image < band->images && count < MOST_TILES; count++) {
            tiles[count] = place_tile(layer, band, image, x, stride);
            gather_tile(band, tiles[count].in, layer->in_pitch, slots + slot + count * layer->in_pitch, slot, stride);
            fetch_outputs(band, tiles[count].out, layer->out_pitch);
            x += TILE * (1 + tiles[count].repeats);
            if (x >= band->width) {
                x = 0;
                image++;
            }
        }
        multiply_points(layer, slots, count);
        for (int i = 0; i < count; i++) {
            scatter_tile(layer, band, tiles[i].out, slots + i * layer->out_pitch, slot, stride);
            repeat_tile(band, tiles[i], layer->out_pitch);
        }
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
