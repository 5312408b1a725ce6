#ifndef KERNELS_VECTOR_NORMALIZE_H
#define KERNELS_VECTOR_NORMALIZE_H

#include "kernels/normalize.h"
#include "kernels/vector/pixels.h"

/* How one vector of output is made from a vector that has four pixels in each part. */
typedef struct recipe {
    i32v picks;
    f32v mean, alpha, beta;
} recipe;

/* Plane `index`; or, interleaved, the four pixels' outputs from 4 * index on. */
SPECIALISED recipe make_recipe(const normalize_rule *rule, int channels, int index, bool planar, int outputs)
{
    recipe made = {{0}};
    UNROLL (lane, LANES) {
        const int output = 4 * index + lane % 4;
        const int pixel = planar ? lane % 4 : output / outputs, c = planar ? index : output % outputs;
        made.picks[lane] = pixel * channels + rule->from[c];
        made.mean[lane] = rule->mean[c];
        made.alpha[lane] = rule->alpha[c];
        made.beta[lane] = rule->beta[c];
    }
    return made;
}

/* Returns how many pixels it did. */
SPECIALISED size_t normalize_blocks(const normalize_rule *rule, const uint8_t *pixels, size_t channels, size_t count,
                                    float *out, size_t plane_stride, bool planar, int outputs)
{
    recipe recipes[4];
    UNROLL (i, outputs)
        recipes[i] = make_recipe(rule, channels, i, planar, outputs);
    size_t x = 0;
    for (; (x + LANES - 4) * channels + 16 <= count * channels; x += LANES) {
        const u8v bytes = load_spaced(pixels + x * channels, 4 * channels);
        UNROLL (i, outputs) {
            const recipe r = recipes[i];
            const f32v values = (to_float(pick_one(bytes, r.picks)) - r.mean) * r.alpha + r.beta;
            if (planar)
                store(out + i * plane_stride + x, (u8v)values);
            else
                store_spaced(out + x * outputs + 4 * i, 4 * sizeof(float) * outputs, (u8v)values);
        }
    }
    return x;
}

SPECIALISED size_t normalize_layout(const normalize_rule *rule, const uint8_t *pixels, int channels, int count,
                                    float *out, size_t plane_stride, int outputs)
{
    if (plane_stride || outputs == 1)
        return normalize_blocks(rule, pixels, channels, count, out, plane_stride, true, outputs);
    return normalize_blocks(rule, pixels, channels, count, out, 0, false, outputs);
}

static void normalize_vector(const normalize_rule *rule, const uint8_t *pixels, int channels, int count, float *out,
                             size_t plane_stride)
{
    size_t done = 0;
    if (rule->channels == 1)
        done = normalize_layout(rule, pixels, channels, count, out, plane_stride, 1);
    else if (rule->channels == 3)
        done = normalize_layout(rule, pixels, channels, count, out, plane_stride, 3);
    else if (rule->channels == 4)
        done = normalize_layout(rule, pixels, channels, count, out, plane_stride, 4);
    normalize_scalar(rule, pixels + done * channels, channels, count - done,
                     out + done * (plane_stride ? 1 : rule->channels), plane_stride);
}

#endif
