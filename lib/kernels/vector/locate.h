/* From positions to the places of their taps. Doing this in a pass of its own lets the loads of the next overlap. */
#ifndef KERNELS_VECTOR_LOCATE_H
#define KERNELS_VECTOR_LOCATE_H

#include "kernels/sample.h"
#include "kernels/vector/pixels.h"

static void project_vector(const projected_row *row, int first, int count, float *x, float *y)
{
    const projected_row r = *row;
    const bool affine = r.step[2] == 0 && r.start[2] == 1;
    i32v index = lane_numbers() + first;
    for (int i = 0; i < count; i += LANES, index += LANES) {
        const f32v at = to_float(index);
        f32v across = at * r.step[0] + r.start[0], down = at * r.step[1] + r.start[1];
        if (!affine) {
            const f32v depth = at * r.step[2] + r.start[2];
            across /= depth;
            down /= depth;
        }
        store(x + i, (u8v)across);
        store(y + i, (u8v)down);
    }
}

SPECIALISED f32v load_held(const float *positions, float low, float high)
{
    return at_most(at_least((f32v)load(positions), low), high);
}

static void confine_vector(float *x, float *y, int count, float right, float bottom, uint8_t *moved)
{
    for (int i = 0; i < count; i += LANES) {
        const f32v inside_x = load_held(x + i, 0, right), inside_y = load_held(y + i, 0, bottom);
        const i32v differs = (inside_x != (f32v)load(x + i)) | (inside_y != (f32v)load(y + i));
        store(x + i, (u8v)inside_x);
        store(y + i, (u8v)inside_y);
        store_pixels(moved + i, (u8v)(differs & 1), 1);
    }
}

SPECIALISED i32v round_tie(f32v value, bool ties_up)
{
    return ties_up ? to_int(round_down(value + 0.5F)) : round_to_even(value);
}

/* How a block's squares of taps are read. */
typedef enum block_kind {
    BLOCK_INSIDE,
    BLOCK_LEVEL, /* inside, and so nearly level that plain loads serve every pixel: see is_level() */
    BLOCK_ON_BORDER,
    BLOCK_FILLED, /* wholly beyond a constant border */
} block_kind;

/* A vector's worth of pixels. */
typedef struct block {
    i32v left, top;              /* of the first tap */
    f32v across, down;           /* how far the position is past a whole pixel */
    int32_t at[LANES];           /* the first tap's offset; for a frame, in the Y plane */
    int32_t chroma_at[2][LANES]; /* for the first two rows of taps */
    int32_t level_at;            /* where a level block's loads start */
    block_kind kind;
} block;

/* Returns the first taps' indexes. */
SPECIALISED i32v first_taps(const float *positions, float low, float high, int taps, bool ties_up, f32v *fraction)
{
    const f32v position = load_held(positions, low, high);
    if (taps == 1)
        return round_tie(position, ties_up);
    const f32v whole = at_most(round_down(position), high - 1);
    *fraction = position - whole;
    return to_int(whole) - (taps / 2 - 1);
}

SPECIALISED bool can_be_level(int taps, int channels, bool is_yuv)
{
    return taps > 1 && !is_yuv && (channels == 1 || VECTOR_BYTES >= 64);
}

#ifdef PICKS_ACROSS
/* The first taps lie in two rows, and every tap within a vector's bytes of one left edge. Sets the block's `at` to the
 * first taps' indexes in those two vectors. */
SPECIALISED bool is_level(const sampler *s, block *b, i32v left, i32v top, int taps, int channels)
{
    const int first_left = MIN(left[0], left[LANES - 1]), first_top = MIN(top[0], top[LANES - 1]);
    const i32v across = left - first_left, down = top - first_top;
    if (any(across | (VECTOR_BYTES / channels - taps - across) | down | (1 - down)) || first_top + taps >= s->height ||
        (s->width - first_left) * channels < VECTOR_BYTES)
        return false;
    b->level_at = first_top * (int)s->stride + first_left * channels;
    store(b->at, (u8v)(across * channels + down * VECTOR_BYTES));
    return true;
}
#else
/* Each row of taps is within one part's worth of grey pixels. Sets the block's `at` to the first taps' indexes there.
 */
SPECIALISED bool is_level(const sampler *s, block *b, i32v left, i32v top, int taps, int channels)
{
    (void)channels;
    if (any((top != top[0]) | (left < left[0]) | (left > left[0] + 16 - taps)))
        return false;
    b->level_at = top[0] * (int)s->stride + left[0];
    store(b->at, (u8v)(left - left[0]));
    return true;
}
#endif

SPECIALISED block_kind kind_of(const sampler *s, i32v left, i32v top, int taps)
{
    /* Reads run some bytes over, which matters only in the last rows. A negative difference fails a test. */
    const int last_left = s->width - taps, last_top = s->height - taps;
    const i32v near_end = (last_left - SAMPLER_LEAST_WIDTH - left) & (last_top - 2 - top);
    if (!any((left | top | (last_left - left) | (last_top - top) | near_end) >> 31))
        return BLOCK_INSIDE;
    const i32v touches = (left > -taps) & (left < s->width) & (top > -taps) & (top < s->height);
    return s->border == BORDER_CONSTANT && !any(touches) ? BLOCK_FILLED : BLOCK_ON_BORDER;
}

SPECIALISED void locate_blocks(const sampler *source, const float *x, const float *y, block *restrict blocks, int count,
                               int taps, int channels, bool is_yuv)
{
    const sampler s = *source;
    const float low = sampler_clamps(&s) ? 0 : -POSITION_LIMIT;
    const float right = sampler_clamps(&s) ? (float)(s.width - 1) : POSITION_LIMIT;
    const float bottom = sampler_clamps(&s) ? (float)(s.height - 1) : POSITION_LIMIT;
    for (block *b = blocks; b < blocks + count; b++, x += LANES, y += LANES) {
        const i32v left = b->left = first_taps(x, low, right, taps, s.ties_up, &b->across);
        const i32v top = b->top = first_taps(y, low, bottom, taps, s.ties_up, &b->down);
        b->kind = kind_of(&s, left, top, taps);
        if (b->kind == BLOCK_INSIDE && can_be_level(taps, channels, is_yuv) &&
            is_level(&s, b, left, top, taps, channels))
            b->kind = BLOCK_LEVEL;
        if (b->kind != BLOCK_INSIDE)
            continue;
        store(b->at, (u8v)(is_yuv ? top * (int)s.yuv->y_stride + left : top * (int)s.stride + left * channels));
        if (is_yuv) {
            const int stride = (int)s.yuv->chroma_stride;
            const i32v chroma = (top >> 1) * stride + ((left >> 1) << (s.yuv->chroma_step - 1));
            store(b->chroma_at[0], (u8v)chroma);
            if (taps > 1)
                store(b->chroma_at[1], (u8v)(chroma + (-(top & 1) & stride)));
        }
    }
}

#endif
