/* 3 x 3 convolutions by Winograd's method, on tiles of 4 x 4 outputs. Part of conv_vector.h.
 *
 * A tile's inputs are transformed along both axes, each transformed value is multiplied by its own matrix of weights,
 * and the products are transformed back. The products are most of the work, and are done in 16-bit integers. Each tile
 * is scaled by its own largest value, so nothing has to be calibrated and nothing can overflow. */
#ifndef KERNELS_CONV_WINOGRAD_H
#define KERNELS_CONV_WINOGRAD_H

#include <string.h>

#include "kernels/conv_winograd_weights.h"

/* The scratch memory holds products, then inputs. Each vector of channels has a slot for every point's products, and
 * one for every transformed value. That keeps the transforms' offsets constant. */
SPECIALISED ptrdiff_t products_step(int stride)
{
    return points_at(stride) * points_at(stride) * SLOT;
}

SPECIALISED ptrdiff_t inputs_step(int stride)
{
    return values_at(stride) * values_at(stride) * SLOT;
}

static ptrdiff_t products_size(const conv_layer *layer)
{
    return layer->out_pitch / LANES * products_step(layer->stride);
}

/* In floats. */
static ptrdiff_t inputs_size(const conv_layer *layer)
{
    return layer->in_pitch / LANES * inputs_step(layer->stride) / 2;
}

/* One tile's values, before they are rounded, come last. */
static size_t winograd_scratch_size(const conv_layer *layer)
{
    const ptrdiff_t values = values_at(layer->stride);
    return (size_t)(products_size(layer) + inputs_size(layer) + values * values * layer->in_pitch);
}

/* Transforms the tile whose top left input is band->in[0][at]. Returns the size of its largest value. */
SPECIALISED float transform_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *to, int stride)
{
    const int values = values_at(stride);
    vec largest[2] = {vec_splat(NEGLIGIBLE), vec_splat(NEGLIGIBLE)};
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, to += values * values * LANES) {
        vec rows[MOST_VALUES][MOST_VALUES];
        vec line[MOST_VALUES];
        UNROLL (y, values) {
            const float *from = band->in[y] + at + channel;
            UNROLL (x, values)
                line[x] = vec_load(from + x * pitch);
            transform_inputs(line, rows[y], stride);
        }
        UNROLL (x, values) {
            vec column[MOST_VALUES];
            UNROLL (y, values)
                line[y] = rows[y][x];
            transform_inputs(line, column, stride);
            /* The values of a point come together, row by row. */
            const int left = x - x % stride;
            UNROLL (y, values) {
                vec_store(to + (left * values + x - left + y * values_of_point(left, stride)) * LANES, column[y]);
                largest[y % 2] = vec_max(vec_abs(column[y]), largest[y % 2]);
            }
        }
    }
    return vec_largest(vec_max(largest[0], largest[1]));
}

/* Puts the tile's values into the slots from `to`, by way of `reals`. Returns their unit. */
SPECIALISED float gather_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *reals, int16_t *to,
                              int stride)
{
    const int values = values_at(stride);
    const float largest = transform_tile(band, at, pitch, reals, stride), scale = LARGEST_VALUE / largest;
    for (ptrdiff_t line = 0; line < values * pitch / LANES; line++, reals += values * LANES, to += values * SLOT) {
        UNROLL (i, values)
            vec_store_i16(to + i * SLOT, vec_load(reals + i * LANES) * scale);
    }
    return largest / LARGEST_VALUE;
}

/* Turns the products in the slots from `from` into the tile at band->out[0][at]. */
SPECIALISED void scatter_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t at, const float *from,
                              float unit, int stride)
{
    const int points = points_at(stride);
    const ptrdiff_t pitch = layer->out_pitch;
    const vec floor = vec_splat(layer_floor(layer));
    float units[2 * TILE - 1] = {unit}; /* by x + y */
    UNROLL (i, 2 * TILE - 2)
        units[i + 1] = units[i] * output_ratio(stride);
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, from += products_step(stride)) {
        vec columns[MOST_POINTS][TILE];
        vec line[MOST_POINTS];
        UNROLL (x, points) {
            UNROLL (y, points)
                line[y] = vec_load(from + (x * points + y) * SLOT);
            transform_products(line, columns[x], stride);
        }
        const vec bias = vec_load(layer->bias + channel);
        UNROLL (y, TILE) {
            vec row[TILE];
            UNROLL (x, points)
                line[x] = columns[x][y];
            transform_products(line, row, stride);
            UNROLL (x, TILE)
                row[x] = vec_max(scaled_add(units[x + y], row[x], bias), floor);
            if (band->residual[y]) {
                const float *residual = band->residual[y] + at + channel;
                UNROLL (x, TILE)
                    row[x] += vec_load(residual + x * pitch);
            }
            float *out = band->out[y] + at + channel;
            UNROLL (x, TILE)
                vec_store(out + x * pitch, row[x]);
        }
    }
}

static void multiply_points(const conv_layer *layer, const int16_t *inputs, float *products, int tiles)
{
    const int stride = layer->stride, values = values_at(stride);
    /* At this pace the fetching goes through the weights in the time that the products take. */
    const size_t pace = sizeof(vec) * MOST_ROWS * LANES / tiles;
    const float *point = layer->weights;
    for (int left = 0; left < values; left += stride) {
        for (int top = 0; top < values; top += stride, products += SLOT) {
            const int terms = values_of_point(left, stride) * values_of_point(top, stride);
            const float *next = point + point_size(layer, terms);
            const integer_product product = {
                .in = inputs,
                .weights = (const int16_t *)(point + layer->out_pitch),
                .units = point,
                .out = products,
                .tiles = tiles,
                .terms = terms,
                .channels = layer->inputs,
                .term_step = SLOT,
                .in_step = inputs_step(stride),
                .out_step = products_step(stride),
                .pitch = layer->out_pitch,
                .upcoming = (uintptr_t)next,
                .upcoming_step = MIN(pace, FETCH_LINES * CONV_ALIGNMENT),
            };
            multiply_integers(product);
            inputs += terms * SLOT;
            point = next;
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
        /* Tiles overlap, so after the first only their new columns need comparing. */
        const ptrdiff_t size = values_at(stride) * layer->in_pitch, known = next > 1 ? size - in_step : 0;
        if (!rows_repeat(band->in, values_at(stride), tile.in + next * in_step + known, in_step, size - known))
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

SPECIALISED void winograd_band(const conv_layer *layer, const conv_band *band, float *products, int stride)
{
    int16_t *inputs = (int16_t *)(products + products_size(layer));
    float *reals = products + products_size(layer) + inputs_size(layer);
    for (ptrdiff_t image = 0, x = 0; image < band->images;) {
        tile_place tiles[MOST_TILES];
        float units[MOST_TILES];
        int count = 0;
        for (; image < band->images && count < MOST_TILES; count++) {
            tiles[count] = place_tile(layer, band, image, x, stride);
            units[count] = gather_tile(band, tiles[count].in, layer->in_pitch, reals, inputs + count * LANES, stride);
            fetch_outputs(band, tiles[count].out, layer->out_pitch);
            x += TILE * (1 + tiles[count].repeats);
            if (x >= band->width) {
                x = 0;
                image++;
            }
        }
        multiply_points(layer, inputs, products, count);
        for (int i = 0; i < count; i++) {
            scatter_tile(layer, band, tiles[i].out, products + i * LANES, units[i], stride);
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
