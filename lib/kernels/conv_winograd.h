/* 3 x 3 convolutions of stride 1 by Winograd's method, on tiles of 4 x 4 outputs. Part of conv_vector.h.
 *
 * A tile's inputs are transformed along both axes, each transformed value is multiplied by its own matrix of weights,
 * and the products are transformed back. The products are most of the work, and are done in 16-bit integers. Each tile
 * is scaled by its own largest value, so nothing has to be calibrated and nothing can overflow. */
#ifndef KERNELS_CONV_WINOGRAD_H
#define KERNELS_CONV_WINOGRAD_H

#include "core/memory.h"
#include "kernels/conv_tiles.h"
#include "kernels/conv_winograd_weights.h"

/* The scratch memory holds products, then inputs in 16 bits, then one tile's inputs before they are rounded. In the
 * first two, each vector of channels has a slot for every point. That keeps the transforms' offsets constant. */
enum { CHANNELS_STEP = TILE_POINTS * SLOT };

/* These sizes are in floats. */
static ptrdiff_t products_size(const conv_layer *layer)
{
    return (ptrdiff_t)layer->out_pitch / LANES * CHANNELS_STEP;
}

static ptrdiff_t inputs_size(const conv_layer *layer)
{
    return (ptrdiff_t)layer->in_pitch / LANES * CHANNELS_STEP / 2;
}

static size_t winograd_scratch_size(const conv_layer *layer)
{
    return (size_t)(products_size(layer) + inputs_size(layer) + (ptrdiff_t)TILE_POINTS * layer->in_pitch);
}

/* Transforms the tile whose top left input is band->in[0][at]. Returns the size of its largest value. */
SPECIALISED float transform_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *to)
{
    vec largest[2] = {vec_splat(NEGLIGIBLE), vec_splat(NEGLIGIBLE)};
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, to += TILE_POINTS * LANES) {
        vec rows[POINTS][POINTS], line[POINTS];
        UNROLL (y, POINTS) {
            const float *from = band->in[y] + at + channel;
            UNROLL (x, POINTS)
                line[x] = vec_load(from + x * pitch);
            transform_inputs(line, rows[y]);
        }
        UNROLL (x, POINTS) {
            vec column[POINTS];
            UNROLL (y, POINTS)
                line[y] = rows[y][x];
            transform_inputs(line, column);
            UNROLL (y, POINTS) {
                vec_store(to + (x * POINTS + y) * LANES, column[y]);
                largest[y % 2] = vec_max(vec_abs(column[y]), largest[y % 2]);
            }
        }
    }
    return vec_largest(vec_max(largest[0], largest[1]));
}

/* Puts the tile's values into the slots from `to`, by way of `reals`. Returns their unit. */
SPECIALISED float gather_tile(const conv_band *band, ptrdiff_t at, ptrdiff_t pitch, float *reals, int16_t *to)
{
    const float largest = transform_tile(band, at, pitch, reals), scale = LARGEST_VALUE / largest;
    for (ptrdiff_t line = 0; line < POINTS * pitch / LANES; line++, reals += POINTS * LANES, to += POINTS * SLOT) {
        UNROLL (i, POINTS)
            vec_store_i16(to + i * SLOT, vec_load(reals + i * LANES) * scale);
    }
    return largest / LARGEST_VALUE;
}

/* Turns the products in the slots from `from` into the tile at band->out[0][at]. */
SPECIALISED void scatter_tile(const conv_layer *layer, const conv_band *band, ptrdiff_t at, const float *from,
                              float unit)
{
    const ptrdiff_t pitch = layer->out_pitch;
    const vec floor = vec_splat(floor_of(layer->relu));
    float units[2 * TILE - 1] = {unit}; /* by x + y */
    UNROLL (i, 2 * TILE - 2)
        units[i + 1] = units[i] * ROOT_HALF;
    for (ptrdiff_t channel = 0; channel < pitch; channel += LANES, from += CHANNELS_STEP) {
        vec columns[POINTS][TILE], line[POINTS];
        UNROLL (x, POINTS) {
            UNROLL (y, POINTS)
                line[y] = vec_load(from + (x * POINTS + y) * SLOT);
            transform_products(line, columns[x]);
        }
        const vec bias = vec_load(layer->bias + channel);
        UNROLL (y, TILE) {
            vec row[TILE];
            UNROLL (x, POINTS)
                line[x] = columns[x][y];
            transform_products(line, row);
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
    /* At this pace the fetching goes through the weights in the time that the products take. */
    const size_t pace = sizeof(vec) * MOST_ROWS * LANES / tiles;
    const float *point = layer->weights;
    for (ptrdiff_t i = 0; i < TILE_POINTS; i++, point += point_size(layer)) {
        multiply_integers((integer_product){
            .in = inputs + i * SLOT,
            .weights = (const int16_t *)(point + layer->out_pitch),
            .units = point,
            .out = products + i * SLOT,
            .tiles = tiles,
            .channels = layer->inputs,
            .pitch = layer->out_pitch,
            .step = CHANNELS_STEP,
            .upcoming = (uintptr_t)(point + point_size(layer)),
            .upcoming_step = MIN(pace, FETCH_LINES * CONV_ALIGNMENT),
        });
    }
}

/* A map that is kept for a later layer has left the cache by the time that its rows are used again. */
SPECIALISED void fetch_outputs(const conv_band *band, tile_place tile, ptrdiff_t size)
{
    for (ptrdiff_t i = 0; i < size; i += CONV_ALIGNMENT / sizeof(float)) {
        UNROLL (y, CONV_BAND)
            __builtin_prefetch(band->out[y] + tile.out + i, 1);
    }
}

static void winograd_convolve(const conv_layer *layer, const conv_band *band, float *products)
{
    int16_t *inputs = (int16_t *)(products + products_size(layer));
    float *reals = products + products_size(layer) + inputs_size(layer);
    const ptrdiff_t out_size = (ptrdiff_t)TILE * layer->out_pitch;
    for (ptrdiff_t image = 0, x = 0; image < band->images;) {
        tile_place tiles[MOST_TILES];
        float units[MOST_TILES];
        int count = 0;
        for (; image < band->images && count < MOST_TILES; count++) {
            tiles[count] = place_tile(layer, band, image, x, TILE);
            units[count] = gather_tile(band, tiles[count].in, layer->in_pitch, reals, inputs + count * LANES);
            fetch_outputs(band, tiles[count], out_size);
            x += TILE * (1 + tiles[count].repeats);
            if (x >= band->width) {
                x = 0;
                image++;
            }
        }
        multiply_points(layer, inputs, products, count);
        for (int i = 0; i < count; i++) {
            scatter_tile(layer, band, tiles[i].out, products + i * LANES, units[i]);
            repeat_tile(band, tiles[i], out_size);
        }
    }
}

#endif
