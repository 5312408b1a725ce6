/* Layers of a user's model that we run ourselves, a tile of pixels at a time, so that what lies between them stays in
 * the cache. */
#ifndef ONNX_REWRITE_DENSE_BLOCK_H
#define ONNX_REWRITE_DENSE_BLOCK_H

#include "kernels/dense.h"

/* What a recogniser's last block gives for each frame, in place of every class's probability. */
enum { PICKED_CLASS, PICKED_PROBABILITY, PICKED_VALUES };

typedef struct dense_block {
    const dense_kernels *kernels;
    dense_layer first, second; /* with a GELU between them; the second may have no outputs, and is then left out */
    bool adds_input;
    /* It takes [pixels, channels] to [pixels, PICKED_VALUES]. Otherwise both sides are [channels, pixels]. */
    bool picks_class;
} dense_block;

typedef struct dense_blocks {
    dense_block *items;
    size_t count, capacity;
} dense_blocks;

void dense_blocks_free(dense_blocks *blocks);
/* Channels of its result. */
size_t dense_block_outputs(const dense_block *block);
/* Computes `count` of an image's `pixels`, from `first` on. False if memory ran out. */
bool dense_block_run(const dense_block *block, const float *in, float *out, size_t pixels, size_t first, size_t count);

#endif
