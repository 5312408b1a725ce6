#include "core/memory.h"
#include "kernels/color.h"
#include "kernels/inline.h"
#include "kernels/vector_avx2.h"

void to_grey_avx2(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out)
{
    const size_t size = channels;
    const __m256i starts =
        _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3), _mm256_set1_epi32(channels * 0x10001));
    const __m256i first_two = _mm256_add_epi32(starts, _mm256_set1_epi32((int)0x80018000));
    const __m256i third = _mm256_add_epi32(starts, _mm256_set1_epi32((int)0x80808002));
    const __m256i first_weights = _mm256_set1_epi32(rule->weights[0] | rule->weights[1] << 16);
    const __m256i third_weight = _mm256_set1_epi32(rule->weights[2]), bias = _mm256_set1_epi32(rule->bias);
    size_t x = 0;
    for (; (x + 28) * size + 16 <= count * size; x += 32) {
        __m256i sums[4];
        UNROLLED for (int k = 0; k < 4; k++)
        {
            const __m256i bytes = load_halves(pixels + (x + 4 * k) * size, pixels + (x + 16 + 4 * k) * size);
            const __m256i sum =
                _mm256_add_epi32(_mm256_madd_epi16(_mm256_shuffle_epi8(bytes, first_two), first_weights),
                                 _mm256_madd_epi16(_mm256_shuffle_epi8(bytes, third), third_weight));
            sums[k] = _mm256_srli_epi32(_mm256_add_epi32(sum, bias), GREY_SHIFT);
        }
        store32(out + x,
                _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]), _mm256_packs_epi32(sums[2], sums[3])));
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
        store_halves(out + x * out_channels, out + (x + step) * out_channels,
                     _mm256_shuffle_epi8(bytes, shuffle) | alpha);
    }
    reorder_scalar(from, pixels + x * channels, channels, count - x, out + x * out_channels, out_channels);
}

/* Eight bytes, picked by the shuffle into 32-bit lanes. */
static __m256i widen(const uint8_t *bytes, __m256i shuffle)
{
    return _mm256_shuffle_epi8(_mm256_broadcastq_epi64(_mm_loadu_si64(bytes)), shuffle);
}

static __m256i times(__m256i values, int factor)
{
    return _mm256_mullo_epi32(values, _mm256_set1_epi32(factor));
}

void yuv_row_avx2(const yuv_rule *rule, const yuv_planes *frame, int x, int y, int count, uint8_t *rgb)
{
    const yuv_rule r = *rule;
    const yuv_planes planes = *frame;
    const __m256i pixel = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), zeros = _mm256_set1_epi32((int)0x80808000);
    const __m256i block = _mm256_srli_epi32(pixel, 1);
    const __m256i luma_picks = pixel | zeros, chroma_picks = times(block, planes.chroma_step) | zeros;
    const __m256i middle = _mm256_set1_epi32(128), shift = _mm256_set1_epi32(r.shift);
    if (x % 2 && count > 0) {
        yuv_row_scalar(rule, frame, x++, y, 1, rgb);
        rgb += 3;
        count--;
    }
    /* Eight bytes of chroma may belong to 16 pixels. */
    for (; count >= 16; x += 8, count -= 8, rgb += 24) {
        const size_t chroma = y / 2 * planes.chroma_stride + (size_t)(x / 2) * planes.chroma_step;
        const __m256i level =
            _mm256_subs_epu16(widen(planes.y + y * planes.y_stride + x, luma_picks), _mm256_set1_epi32(r.black));
        const __m256i luma = _mm256_add_epi32(times(level, r.luma), _mm256_set1_epi32(r.bias));
        const __m256i u = _mm256_sub_epi32(widen(planes.u + chroma, chroma_picks), middle);
        const __m256i v = _mm256_sub_epi32(widen(planes.v + chroma, chroma_picks), middle);
        __m256i values[4] = {times(v, r.red_v), _mm256_add_epi32(times(u, r.green_u), times(v, r.green_v)),
                             times(u, r.blue_u)};
        UNROLLED for (int c = 0; c < 3; c++) values[c] = _mm256_srav_epi32(_mm256_add_epi32(luma, values[c]), shift);
        store_pixels(rgb, join_channels(values), 3);
    }
    yuv_row_scalar(rule, frame, x, y, count, rgb);
}
