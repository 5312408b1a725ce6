#include <stdbool.h>

#include "kernels/inline.h"
#include "kernels/normalize.h"
#include "kernels/vector_avx2.h"

/* How one vector of output is made from eight pixels, four in each half of a register. */
typedef struct recipe {
    __m256i shuffle;
    __m256 mean, alpha, beta;
} recipe;

/* Four outputs of four pixels: plane `part`, or the interleaved outputs from 4 * part on. */
SPECIALISED recipe make_recipe(const normalize_rule *rule, int channels, int part, bool planar, int outputs)
{
    __m128 mean, alpha, beta;
    __v4si shuffle;
    UNROLLED for (int i = 0; i < 4; i++)
    {
        const int pixel = planar ? i : (4 * part + i) / outputs, c = planar ? part : (4 * part + i) % outputs;
        shuffle[i] = (int)0x80808000 + pixel * channels + rule->from[c];
        mean[i] = rule->mean[c];
        alpha[i] = rule->alpha[c];
        beta[i] = rule->beta[c];
    }
    return (recipe){_mm256_broadcastsi128_si256((__m128i)shuffle), _mm256_set_m128(mean, mean),
                    _mm256_set_m128(alpha, alpha), _mm256_set_m128(beta, beta)};
}

/* Returns how many pixels it did. */
SPECIALISED size_t normalize_blocks(const normalize_rule *rule, const uint8_t *pixels, size_t channels, size_t count,
                                    float *out, size_t plane_stride, bool planar, int outputs)
{
    recipe recipes[4];
    UNROLLED for (int part = 0; part < outputs; part++) recipes[part] =
        make_recipe(rule, channels, part, planar, outputs);
    size_t x = 0;
    for (; (x + 4) * channels + 16 <= count * channels; x += 8) {
        const __m256i bytes = load_halves(pixels + x * channels, pixels + (x + 4) * channels);
        UNROLLED for (int part = 0; part < outputs; part++)
        {
            const recipe r = recipes[part];
            const __m256 values =
                (_mm256_cvtepi32_ps(_mm256_shuffle_epi8(bytes, r.shuffle)) - r.mean) * r.alpha + r.beta;
            if (planar)
                _mm256_storeu_ps(out + part * plane_stride + x, values);
            else
                store_halves(out + x * outputs + 4 * part, out + (x + 4) * outputs + 4 * part,
                             _mm256_castps_si256(values));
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

void normalize_avx2(const normalize_rule *rule, const uint8_t *pixels, int channels, int count, float *out,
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
