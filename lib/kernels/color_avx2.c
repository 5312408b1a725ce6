#include "core/memory.h"
#include "kernels/color.h"
#include "kernels/inline.h"
#include "kernels/vector_avx2.h"

void to_grey_avx2(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out)
{
    const size_t size = channels;
    const __m256i starts = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3), _mm256_set1_epi32(channels * 0x10001));
    const __m256i first_two = _mm256_add_epi32(starts, _mm256_set1_epi32((int)0x80018000));
    const __m256i third = _mm256_add_epi32(starts, _mm256_set1_epi32((int)0x80808002));
    const __m256i first_weights = _mm256_set1_epi32(rule->weights[0] | rule->weights[1] << 16);
    const __m256i third_weight = _mm256_set1_epi32(rule->weights[2]), bias = _mm256_set1_epi32(rule->bias);
    size_t x = 0;
    for (; (x + 28) * size + 16 <= count * size; x += 32) {
        __m256i sums[4];
        UNROLLED for (int k = 0; k < 4; k++) {
            const __m256i bytes = load_halves(pixels + (x + 4 * k) * size, pixels + (x + 16 + 4 * k) * size);
            const __m256i sum = _mm256_add_epi32(_mm256_madd_epi16(_mm256_shuffle_epi8(bytes, first_two), first_weights),
                                                 _mm256_madd_epi16(_mm256_shuffle_epi8(bytes, third), third_weight));
            sums[k] = _mm256_srli_epi32(_mm256_add_epi32(sum, bias), GREY_SHIFT);
        }
        store32(out + x, _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]), _mm256_packs_epi32(sums[2], sums[3])));
    }
    to_grey_scalar(rule, pixels + x * size, channels, count - x, out + x);
}

void reorder_avx2(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out, int out_channels)
{
    const size_t step = 16 / MAX(channels, out_channels), narrower = MIN(channels, out_channels);
    uint8_t picks[16] = {0}, opaque[16] = {0};
    for (size_t pixel = 0, i = 0; pixel < step; pixel++) {
        for (int c = 0; c < out_channels; c++, i++) {
            picks[i] = pixel * channels + MAX(from[c], 0);
            opaque[i] = from[c] == CHANNEL_OPAQUE ? 255 : 0;
        }
    }
    const __m256i shuffle = load_twice(picks), alpha = load_twice(opaque);
    size_t x = 0;
    for (; (x + step) * narrower + 16 <= count * narrower; x += 2 * step) {
        const __m256i bytes = load_halves(pixels + x * channels, pixels + (x + step) * channels);
        store_halves(out + x * out_channels, out + (x + step) * out_channels, _mm256_shuffle_epi8(bytes, shuffle) | alpha);
    }
    reorder_scalar(from, pixels + x * channels, channels, count - x, out + x * out_channels, out_channels);
}
