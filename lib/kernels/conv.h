/* The arithmetic of the built-in networks: convolutions on a band of rows of a float map.
 *
 * A row of a map is a run of pixels, each `pitch` floats long with its channels first. A row may
 * hold the same row of several images, a fixed step apart. The caller supplies the padding: one
 * zero pixel lies left of each image, and zeros follow it up to conv_padded_width(). */
#ifndef KERNELS_CONV_H
#define KERNELS_CONV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/cpu.h"

enum {
    CONV_ARITHMETIC_VERSION = 3,          /* raise it with any change that alters a bit of a result */
    CONV_BAND = 4,                        /* output rows that one call computes */
    CONV_RUN = 8,                         /* outputs along a row that may be computed together */
    CONV_MOST_INPUTS = 2 * CONV_BAND + 1, /* input rows that it may read */
    PICTURE_STRIDE = 2,
    CONV_ALIGNMENT = 64, /* bytes; buffers aligned to this are fastest */
};

typedef struct conv_layer {
    int size;      /* 1 or 3 taps each way, centred */
    int stride;    /* 1 or 2 */
    int inputs;    /* channels */
    int in_pitch;  /* conv_pitch(inputs), or `inputs` for a picture */
    int out_pitch; /* conv_pitch(output channels); the spare channels have zero weights */
    bool relu;
    const float *weights; /* from conv_kernels.pack */
    const float *bias;    /* out_pitch values */
    /* The first layer: it has 1 or 3 inputs, a stride of PICTURE_STRIDE, and no residual. */
    bool reads_picture;
} conv_layer;

/* Every pointer is to pixel 0 of the first image. Rows outside the map are rows of zeros. */
typedef struct conv_band {
    const float *in[CONV_MOST_INPUTS]; /* from the first row that output row 0 reads */
    const float *residual[CONV_BAND];  /* added after the ReLU, laid out as `out`; or all NULL */
    float *out[CONV_BAND];             /* may be written up to a whole run of pixels */
    int width;                         /* of one output image, in pixels */
    int images;
    size_t in_step, out_step; /* floats from one image to the next */
} conv_band;

/* A convolution along one row of frames, which is padded with zeros. A frame is conv_pitch() floats long. */
typedef struct frame_layer {
    int taps;     /* 1 or 3, centred */
    int dilation; /* frames from one tap to the next */
    int inputs;   /* channels */
    int in_pitch, out_pitch;
    bool relu;
    bool residual;        /* the input is added after the ReLU */
    const float *weights; /* from conv_kernels.pack_frames */
    const float *bias;    /* out_pitch values */
} frame_layer;

typedef struct conv_kernels {
    const char *name;
    int lanes; /* floats in a vector */

    /* Floats that `pack` writes, and floats of scratch memory that `convolve` needs. */
    size_t (*packed_size)(const conv_layer *layer);
    size_t (*scratch_size)(const conv_layer *layer);
    /* Lays out `plain`, which is [row][column][input][out_pitch], for `convolve`. */
    void (*pack)(const conv_layer *layer, const float *plain, float *packed);
    void (*convolve)(const conv_layer *layer, const conv_band *band, float *scratch);

    /* The same for a layer along frames. `plain` is [tap][input][out_pitch], and `in` and `out` do not overlap.
     * Both have room for conv_whole_runs(frames). */
    void (*pack_frames)(const frame_layer *layer, const float *plain, float *packed);
    void (*convolve_frames)(const frame_layer *layer, const float *in, float *out, int frames, float *scratch);

    /* out[x] = fine[x] + coarse[x / 2] for an even `width` of pixels. */
    void (*upsample_add)(const float *coarse, const float *fine, float *out, int width, int pitch);
    /* Maps 0..255 to -1..1. */
    void (*normalize)(const uint8_t *in, float *out, size_t count);
    /* Rounds to the nearest, ties to even, and saturates; NaN gives -128. */
    void (*quantize)(const float *in, int8_t *out, size_t count);
} conv_kernels;

/* The best kernels that need no more than `level`. */
const conv_kernels *conv_kernels_for(cpu_level level);

extern const conv_kernels conv_scalar, conv_avx2, conv_avx512, conv_avx512vnni, conv_neon;

static inline int conv_pitch(const conv_kernels *kernels, int channels)
{
    return (channels + kernels->lanes - 1) / kernels->lanes * kernels->lanes;
}

/* A count of floats, rounded up so that what follows them is aligned. */
static inline size_t conv_aligned(size_t count)
{
    const size_t line = CONV_ALIGNMENT / sizeof(float);
    return (count + line - 1) / line * line;
}

static inline size_t conv_whole_runs(int count)
{
    return ((size_t)count + CONV_RUN - 1) / CONV_RUN * CONV_RUN;
}

/* Pixels that an image takes in a row, with its padding on both sides. A run of stride 2 reads twice its length. */
static inline size_t conv_padded_width(int width)
{
    return 2 * conv_whole_runs((width + 1) / 2) + 2;
}

static inline int conv_input_rows(int size, int stride)
{
    return (CONV_BAND - 1) * stride + size;
}

/* Floats in the plain weights that `pack` reads. */
static inline size_t conv_plain_size(const conv_layer *layer)
{
    return (size_t)layer->size * (size_t)layer->size * (size_t)layer->inputs * (size_t)layer->out_pitch;
}

/* Floats that 8-bit weights take, after two for each output. */
static inline size_t conv_bytes_size(int taps, int in_pitch, int out_pitch)
{
    return (2 + (size_t)taps * (size_t)in_pitch / 4) * (size_t)out_pitch;
}

/* Floats that `pack_frames` writes. */
static inline size_t frame_packed_size(const frame_layer *layer)
{
    return conv_bytes_size(layer->taps, layer->in_pitch, layer->out_pitch);
}

/* Frames on each side of its own that an output depends on. */
static inline int frame_reach(const frame_layer *layer)
{
    return layer->taps / 2 * layer->dilation;
}

/* Floats of scratch memory that `convolve_frames` needs: the padded inputs in 8 bits. */
static inline size_t frame_scratch_size(const frame_layer *layer, int frames)
{
    return (conv_whole_runs(frames) + 2 * (size_t)frame_reach(layer)) * (size_t)layer->in_pitch / 4;
}

#endif
