#ifndef KERNELS_VECTOR_NORMALIZE_H
#define KERNELS_VECTOR_NORMALIZE_H

#include "core/memory.h"
#include "kernels/normalize.h"
#include "kernels/vector/pixels.h"

/* How one vector of output is made from a vector that has four pixels in each part. */
typedef struct recipe {
    i32v picks;
    f32v mean, alpha, beta;
} recipe;

/* Pixels that one pick can choose among. */
#ifdef PICKS_ACROSS
enum { REACH = LANES };
#define PICK(bytes, picks) ((i32v)pick_across(bytes, bytes, (u8v)(picks), 4))
#else
enum { REACH = 4 };
#define PICK(bytes, picks) pick_one(bytes, picks)
#endif

/* Plane `index`; or, interleaved, those pixels' outputs from REACH * index on. */
SPECIALISED recipe make_recipe(const normalize_rule *rule, int channels, int index, bool planar, int outputs)
{
    const i32v lanes = lane_numbers() % REACH, output = REACH * index + lanes;
    const i32v pixel = planar ? lanes : output / outputs, channel = planar ? repeat(index) : output % outputs;
    recipe made = {pixel / 4 * 16 + pixel % 4 * channels};
    UNROLL (c, outputs) {
        const i32v is_its = channel == c;
        made.picks += is_its & rule->from[c];
        made.mean = (f32v)((i32v)made.mean | (is_its & (i32v)load_word(rule->mean + c)));
        made.alpha = (f32v)((i32v)made.alpha | (is_its & (i32v)load_word(rule->alpha + c)));
        made.beta = (f32v)((i32v)made.beta | (is_its & (i32v)load_word(rule->beta + c)));
    }
    return made;
}

SPECIALISED void normalize_block(const recipe *recipes, const uint8_t *pixels, size_t channels, float *out,
                                 size_t plane_stride, bool planar, int outputs)
{
    const u8v bytes = load_spaced(pixels, 4 * channels);
    UNROLL (i, outputs) {
        const recipe r = recipes[i];
        const f32v values = (to_float(PICK(bytes, r.picks)) - r.mean) * r.alpha + r.beta;
        if (planar || (int)REACH == LANES)
            store(out + i * (planar ? plane_stride : LANES), (u8v)values);
        else
            store_spaced(out + 4 * i, 4 * sizeof(float) * outputs, (u8v)values);
    }
}

/* There are at least LANES pixels. The last come from a copy, since loads run over; the last block overlaps. */
SPECIALISED void normalize_blocks(const normalize_rule *rule, const uint8_t *pixels, size_t channels, size_t count,
                                  float *out, size_t plane_stride, bool planar, int outputs)
{
    recipe recipes[4];
    UNROLL (i, outputs)
        recipes[i] = make_recipe(rule, channels, i, planar, outputs);
    const size_t step = planar ? 1 : outputs, copied = MIN(count, LANES + 16), first_copied = count - copied;
    uint8_t copy[4 * (LANES + 16) + 16] = {0};
    memcpy(copy, pixels + first_copied * channels, copied * channels);
    for (size_t next = 0; next < count; next += LANES) {
        const size_t x = MIN(next, count - LANES);
        const uint8_t *from = x < first_copied ? pixels + x * channels : copy + (x - first_copied) * channels;
        normalize_block(recipes, from, channels, out + x * step, plane_stride, planar, outputs);
    }
}

SPECIALISED void normalize_layout(const normalize_rule *rule, const uint8_t *pixels, int channels, int count,
                                  float *out, size_t plane_stride, int outputs)
{
    if (plane_stride || outputs == 1)
        normalize_blocks(rule, pixels, channels, count, out, plane_stride, true, outputs);
    else
        normalize_blocks(rule, pixels, channels, count, out, 0, false, outputs);
}

static void normalize_vector(const normalize_rule *rule, const uint8_t *pixels, int channels, int count, float *out,
                             size_t plane_stride)
{
    if (count < LANES || rule->channels == 2)
        normalize_scalar(rule, pixels, channels, count, out, plane_stride);
    else if (rule->channels == 1)
        normalize_layout(rule, pixels, channels, count, out, plane_stride, 1);
    else if (rule->channels == 3)
        normalize_layout(rule, pixels, channels, count, out, plane_stride, 3);
    else
        normalize_layout(rule, pixels, channels, count, out, plane_stride, 4);
}

#endif
