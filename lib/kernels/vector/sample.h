/* A vector here holds one value for each pixel of a block. */
#ifndef KERNELS_VECTOR_SAMPLE_H
#define KERNELS_VECTOR_SAMPLE_H

#include "core/memory.h"
#include "kernels/vector/locate.h"

/* With two taps, only the second's weight is set. */
SPECIALISED void tap_weights(f32v t, float a, int taps, f32v weights[4])
{
    if (taps == 4)
        CUBIC_WEIGHTS(t, a, weights);
    else
        weights[1] = t;
}

SPECIALISED f32v interpolate(const f32v *values, const f32v *weights, int taps)
{
    return taps == 2 ? LINEAR_BLEND(values, weights) : CUBIC_BLEND(values, weights);
}

/* From each channel's rows of taps, once blended across, to pixels. */
SPECIALISED u8v blend_down(const sampler *s, const block *b, f32v rows[4][4], int taps, int channels)
{
    f32v down[4];
    tap_weights(b->down, s->cubic_a, taps, down);
    i32v values[4];
    UNROLL (c, 4) {
        if (c >= channels) {
            values[c] = values[0];
        } else {
            /* Truncating differs from rounding down only below 0, which saturates anyway. */
            const f32v value = interpolate(rows[c], down, taps);
            values[c] = s->ties_up ? to_int(value + 0.5F) : round_to_even(value);
        }
    }
    return join_channels(values);
}

/* Reads 4 bytes, or 16 for more, from each offset, so that words[k] has bytes 4k to 4k + 3 of them all. */
SPECIALISED void gather(const uint8_t *base, const int32_t *at, int bytes, u8v words[4])
{
    if (bytes <= 4) {
        words[0] = gather_words(base, at);
        return;
    }
    u8v read[4];
    UNROLL (i, 4)
        read[i] = load_at(base, at + i, 4);
    const u8v low[2] = {ZIP_LOW(32, read[0], read[1]), ZIP_LOW(32, read[2], read[3])};
    const u8v high[2] = {ZIP_HIGH(32, read[0], read[1]), ZIP_HIGH(32, read[2], read[3])};
    words[0] = ZIP_LOW(64, low[0], low[1]);
    words[1] = ZIP_HIGH(64, low[0], low[1]);
    words[2] = ZIP_LOW(64, high[0], high[1]);
    words[3] = ZIP_HIGH(64, high[0], high[1]);
}

/* Each square of taps starts at base + b->at[pixel]. */
SPECIALISED u8v blend_squares(const sampler *s, const block *b, const uint8_t *base, size_t stride, int taps,
                              int channels)
{
    if (taps == 1)
        return gather_words(base, b->at);
    f32v across[4], rows[4][4];
    tap_weights(b->across, s->cubic_a, taps, across);
    UNROLL (j, taps) {
        u8v words[4];
        gather(base + j * stride, b->at, taps * channels, words);
        UNROLL (c, channels) {
            f32v row[4];
            UNROLL (k, taps) {
                const int byte = k * channels + c;
                row[k] = to_float(pick_one(words[byte / 4], lane_starts() + byte % 4));
            }
            rows[c][j] = interpolate(row, across, taps);
        }
    }
    return blend_down(s, b, rows, taps, channels);
}

SPECIALISED i32v pick_level(const uint8_t *row, size_t stride, i32v indexes)
{
#ifdef PICKS_ACROSS
    return (i32v)pick_across(load(row), load(row + stride), (u8v)indexes, 4);
#else
    (void)stride;
    return pick_one(load_each(row), indexes);
#endif
}

SPECIALISED u8v blend_level(const sampler *s, const block *b, int taps, int channels)
{
    /* A page is larger than the cache, and the rows below come next. */
    UNROLL (j, 2)
        fetch_ahead(s->pixels + b->level_at, (taps + 2 + j) * s->stride);
    const i32v starts = (i32v)load(b->at);
    f32v across[4], rows[4][4];
    tap_weights(b->across, s->cubic_a, taps, across);
    UNROLL (j, taps) {
        UNROLL (c, channels) {
            f32v row[4];
            UNROLL (k, taps)
                row[k] =
                    to_float(pick_level(s->pixels + b->level_at + j * s->stride, s->stride, starts + k * channels + c));
            rows[c][j] = interpolate(row, across, taps);
        }
    }
    return blend_down(s, b, rows, taps, channels);
}

/* A 4:2:0 frame, and the constants for converting it. */
typedef struct frame_reader {
    yuv_planes planes;
    const uint8_t *chroma; /* the first of U and V where they alternate */
    i32v luma_picks, u_picks, v_picks;
    i16v middle, red_v, green_u, green_v, blue_u;
} frame_reader;

/* Not inlined, because GCC builds constants that it can see afresh in every block. */
__attribute__((noinline)) static void frame_reader_init(frame_reader *frame, const yuv_planes *planes)
{
    const yuv_rule r = YUV_MNN;
    const i16v one = (i16v){0} + 1;
    const i32v first_bytes = lane_starts() * 0x10001 + PICK_TWO;
    const bool paired = planes->chroma_step == 2, u_second = paired && planes->u > planes->v;
    *frame = (frame_reader){
        .planes = *planes,
        .chroma = planes->u - u_second,
        .luma_picks = first_bytes + 0x10000,
        .u_picks = first_bytes + u_second * 0x10001,
        .v_picks = first_bytes + (paired && !u_second) * 0x10001,
        .middle = one * 128,
        .red_v = one * (int16_t)r.red_v,
        .green_u = one * (int16_t)r.green_u,
        .green_v = one * (int16_t)r.green_v,
        .blue_u = one * (int16_t)r.blue_u,
    };
}

/* Two neighbouring taps of each pixel. Each part of `red_green` has four pairs of red, then four of green. */
typedef struct tap_pair {
    u8v red_green, blue;
} tap_pair;

/* Converts taps 2 * pair and the next in row j. */
SPECIALISED tap_pair convert_pair(const frame_reader *frame, const block *b, int pair, int j, bool paired)
{
    const yuv_planes *planes = &frame->planes;
    const i16v luma =
        (i16v)shuffle(gather_words(planes->y + j * planes->y_stride + 2 * pair, b->at), (u8v)frame->luma_picks);

    const size_t skipped = j / 2 * planes->chroma_stride + (size_t)pair * (1 + paired);
    const u8v u_words = gather_words(frame->chroma + skipped, b->chroma_at[j % 2]);
    const u8v v_words = paired ? u_words : gather_words(planes->v + skipped, b->chroma_at[j % 2]);
    const i32v next = (b->left & 1) << (16 + paired); /* after an odd pixel, the next has the next chroma sample */
    const i16v u = (i16v)shuffle(u_words, (u8v)(frame->u_picks + next)) - frame->middle;
    const i16v v = (i16v)shuffle(v_words, (u8v)(frame->v_picks + next)) - frame->middle;

    /* This rule's luma weight is 1 << shift, and its products fit 16 bits. */
    const int shift = YUV_MNN.shift;
    const i16v blues = luma + ((u * frame->blue_u) >> shift);
    const i16v reds = luma + ((v * frame->red_v) >> shift);
    const i16v greens = luma + ((u * frame->green_u + v * frame->green_v) >> shift);
    return (tap_pair){narrow_to_8(reds, greens), narrow_to_8(blues, blues)};
}

SPECIALISED int pairs_in_row(int taps)
{
    return (taps + 1) / 2;
}

/* Converts the taps of the blocks that lie inside: for each block, row after row of pairs. This is a pass of its own
 * because one loop that also blends runs out of registers, and is too long for the processor to overlap its turns. */
SPECIALISED void convert_blocks(const frame_reader *frame, const block *blocks, int count, int taps, bool paired,
                                tap_pair *restrict out)
{
    const int in_row = pairs_in_row(taps);
    UNROLL (j, taps)
        for (int i = 0; i < count; i++)
            if (blocks[i].kind == BLOCK_INSIDE)
                UNROLL (pair, in_row)
                    out[(i * taps + j) * in_row + pair] = convert_pair(frame, blocks + i, pair, j, paired);
}

SPECIALISED u8v blend_frame(const sampler *s, const block *b, const tap_pair *converted, int taps)
{
    const i32v pairs = lane_starts() >> 1;
    if (taps == 1)
        return shuffle(converted->red_green, (u8v)(pairs + ((pairs + 8) << 8) + (int32_t)0x80800000)) |
               (u8v)(pick_one(converted->blue, pairs) << 16);
    f32v across[4], rows[4][4];
    tap_weights(b->across, s->cubic_a, taps, across);
    UNROLL (j, taps) {
        UNROLL (c, 3) {
            f32v row[4];
            UNROLL (k, taps) {
                const tap_pair *pair = converted + (j * taps + k) / 2;
                row[k] = to_float(pick_one(c == 2 ? pair->blue : pair->red_green, pairs + k % 2 + c % 2 * 8));
            }
            rows[c][j] = interpolate(row, across, taps);
        }
    }
    return blend_down(s, b, rows, taps, 3);
}

typedef uint8_t square_copies[LANES][4][16];

/* Copies the squares with the border applied, and points the block at the copies. */
static void copy_squares(const sampler *source, block *b, square_copies copies)
{
    for (int i = 0; i < LANES; i++) {
        sample_fetch(source, b->left[i], b->top[i], copies[i][0], sizeof copies[0][0]);
        b->at[i] = i * (int)sizeof copies[0];
    }
}

enum { MOST_BLOCKS = 32 };

SPECIALISED void sample_blocks(const sampler *source, const float *x, const float *y, int count, uint8_t *restrict out,
                               int taps, int channels, bool is_yuv)
{
    block blocks[MOST_BLOCKS];
    locate_blocks(source, x, y, blocks, count, taps, channels, is_yuv);
    const sampler s = *source;
    tap_pair converted[MOST_BLOCKS * 4 * 2];
    if (is_yuv) {
        frame_reader frame;
        frame_reader_init(&frame, s.yuv);
        if (frame.planes.chroma_step == 2)
            convert_blocks(&frame, blocks, count, taps, true, converted);
        else
            convert_blocks(&frame, blocks, count, taps, false, converted);
    }
    for (block *b = blocks; b < blocks + count; b++, out += LANES * channels) {
        u8v pixels;
        if (is_yuv && b->kind == BLOCK_INSIDE) {
            pixels = blend_frame(&s, b, converted + (b - blocks) * taps * pairs_in_row(taps), taps);
        } else if (can_be_level(taps, channels, is_yuv) && b->kind == BLOCK_LEVEL) {
            pixels = blend_level(&s, b, taps, channels);
        } else if (b->kind == BLOCK_FILLED) {
            pixels = load_word(source->fill);
        } else {
            square_copies copies;
            const bool copied = b->kind == BLOCK_ON_BORDER;
            if (copied)
                copy_squares(source, b, copies);
            pixels = blend_squares(&s, b, copied ? copies[0][0] : s.pixels, copied ? sizeof copies[0][0] : s.stride,
                                   taps, channels);
        }
        store_pixels(out, pixels, channels);
    }
}

SPECIALISED void sample_with_taps(const sampler *source, const float *x, const float *y, int count, uint8_t *out,
                                  int taps)
{
    if (source->yuv)
        sample_blocks(source, x, y, count, out, taps, 3, true);
    else if (source->channels == 1)
        sample_blocks(source, x, y, count, out, taps, 1, false);
    else if (source->channels == 3)
        sample_blocks(source, x, y, count, out, taps, 3, false);
    else
        sample_blocks(source, x, y, count, out, taps, 4, false);
}

static void sample_vector(const sampler *source, const float *x, const float *y, int count, void *out)
{
    if (count < LANES || !sampler_suits_vectors(source)) {
        sample_scalar(source, x, y, count, out);
        return;
    }
    for (int done = 0; done < count;) {
        const int first = MIN(done, count - LANES); /* the last block overlaps the one before */
        const int blocks = MIN(MOST_BLOCKS, (count - first) / LANES);
        uint8_t *pixels = (uint8_t *)out + (size_t)first * source->channels;
        if (source->taps == 1)
            sample_with_taps(source, x + first, y + first, blocks, pixels, 1);
        else if (source->taps == 2)
            sample_with_taps(source, x + first, y + first, blocks, pixels, 2);
        else
            sample_with_taps(source, x + first, y + first, blocks, pixels, 4);
        done = first + blocks * LANES;
    }
}

#endif
