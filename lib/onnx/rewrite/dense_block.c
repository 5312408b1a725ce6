#include "onnx/rewrite/dense_block.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

/* Each channel of an image is a stream of its own, and the processor follows only a few by itself. */
#define FETCH_AHEAD DENSE_TILE
#define CACHE_LINE 16 /* floats */

/* One tile on its way through a block. */
typedef struct tile_work {
    const dense_block *block;
    size_t pitch, count; /* pixels of the image, and of this tile */
    float *given, *rows;
    dense_tile *tile;
} tile_work;

void dense_blocks_free(dense_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) {
        dense_layer_clear(&blocks->items[i].first);
        dense_layer_clear(&blocks->items[i].second);
    }
    free(blocks->items);
    *blocks = (dense_blocks){0};
}

size_t dense_block_outputs(const dense_block *block)
{
    return block->picks_class ? PICKED_VALUES : block->second.outputs ? block->second.outputs : block->first.outputs;
}

static void apply_layer(const tile_work *work, const dense_layer *layer, const float *rows)
{
    work->block->kernels->quantize(rows, 2 * dense_pairs(layer->inputs), work->tile);
    work->block->kernels->multiply(layer, work->tile, work->rows);
}

static void copy_pixels(float *to, const float *from, size_t count)
{
    if (count == DENSE_TILE) /* a known size needs no call */
        memcpy(to, from, sizeof(dense_row));
    else
        memcpy(to, from, count * sizeof(float));
}

static void add_rows(float *restrict sums, const float *restrict terms, size_t channels)
{
    for (size_t i = 0; i < channels * DENSE_TILE; i++)
        sums[i] += terms[i];
}

static void convolve_tile(const tile_work *work, const float *in, float *out)
{
    const dense_block *block = work->block;
    size_t outputs = dense_block_outputs(block);
    for (size_t i = 0; i < block->first.inputs; i++, in += work->pitch) {
        copy_pixels(work->given + i * DENSE_TILE, in, work->count);
        for (size_t x = 0; x < DENSE_TILE; x += CACHE_LINE)
            __builtin_prefetch(in + FETCH_AHEAD + x, 0, 2);
    }
    apply_layer(work, &block->first, work->given);
    if (block->second.outputs > 0) {
        block->kernels->gelu(work->rows, block->first.outputs);
        apply_layer(work, &block->second, work->rows);
    }
    if (block->adds_input)
        add_rows(work->rows, work->given, outputs);
    for (size_t i = 0; i < outputs; i++, out += work->pitch) {
        copy_pixels(out, work->rows + i * DENSE_TILE, work->count);
        for (size_t x = 0; x < DENSE_TILE; x += CACHE_LINE)
            __builtin_prefetch(out + FETCH_AHEAD + x, 1, 2);
    }
}

static void pick_tile(const tile_work *work, const float *in, float *out)
{
    const dense_layer *layer = &work->block->first;
    for (size_t x = 0; x < work->count; x++)
        for (size_t i = 0; i < layer->inputs; i++)
            work->given[i * DENSE_TILE + x] = *in++;
    apply_layer(work, layer, work->given);
    dense_row best, probability;
    work->block->kernels->pick(work->rows, layer->outputs, best, probability);
    for (size_t x = 0; x < work->count; x++, out += PICKED_VALUES) {
        out[PICKED_CLASS] = best[x];
        out[PICKED_PROBABILITY] = probability[x];
    }
}

bool dense_block_run(const dense_block *block, const float *in, float *out, size_t pixels, size_t first, size_t count)
{
    size_t inputs = dense_rows(block->first.inputs);
    size_t outputs = dense_rows(MAX(block->first.outputs, block->second.outputs));
    size_t tile_rows = 1 + dense_pairs(MAX(inputs, block->second.inputs));
    dense_row *memory = alloc_aligned(inputs + outputs + tile_rows, sizeof *memory);
    if (!memory)
        return false;
    memset(memory, 0, inputs * sizeof *memory);
    tile_work work = {block, pixels, 0, memory[0], memory[inputs], (dense_tile *)&memory[inputs + outputs]};
    for (size_t at = first; at < first + count; at += DENSE_TILE) {
        work.count = MIN(DENSE_TILE, first + count - at);
        if (block->picks_class)
            pick_tile(&work, in + at * block->first.inputs, out + at * PICKED_VALUES);
        else
            convolve_tile(&work, in + at, out + at);
    }
    free(memory);
    return true;
}
