#include "core/memory.h"
#include "kernels/inline.h"
#include "kernels/resize.h"
#include "kernels/vector_avx2.h"

void pick_row_avx2(const row_filter *filter, const uint8_t *row, uint8_t *out)
{
    const filter_windows windows = filter->windows;
    const size_t lanes = windows.lanes, count = (size_t)filter->width * filter->channels;
    size_t done = 0;
    for (size_t w = 0; lanes && done + lanes + WINDOW_BYTES <= count; w += 2, done += 2 * lanes) {
        __m256i bytes = load_halves(row + windows.offsets[w], row + windows.offsets[w + 1]);
        store_halves(out + done, out + done + lanes,
                     _mm256_shuffle_epi8(bytes, load32(windows.shuffles + w * WINDOW_BYTES)));
    }
    pick_row_from(filter, row, out, done / filter->channels);
}

/* Within each half, closes the gap between two windows' sums when they fill fewer than 4 lanes. */
static __m256i closing_shuffle(int lanes)
{
    uint8_t shuffle[16] = {0};
    for (int i = 0; i < 2 * lanes; i++) {
        shuffle[i] = i;
        shuffle[2 * lanes + i] = 8 + i;
    }
    return load_twice(shuffle);
}

SPECIALISED void filter_rows(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2], int pairs,
                             bool all_lanes)
{
    const filter_windows windows = filter->windows;
    const size_t pair_bytes = 2 * filter->channels, lanes = all_lanes ? 4 : windows.lanes;
    const __m256i bias = _mm256_set1_epi32(filter->bias), shift = _mm256_set1_epi32(filter->shift);
    const __m256i closing = closing_shuffle(lanes);
    const uint8_t *const row[2] = {rows[0], rows[1]};
    int16_t *const out[2] = {sums[0], sums[1]};
    const int16_t *weights = windows.weights;

    for (size_t w = 0; w < (size_t)windows.count; w += WINDOW_GROUP) {
        const int32_t *at = windows.offsets + w;
        const __m256i shuffle[2] = {load32(windows.shuffles + w * WINDOW_BYTES),
                                    load32(windows.shuffles + (w + 2) * WINDOW_BYTES)};
        __m256i sum[2][2] = {{bias, bias}, {bias, bias}};
        for (int pair = 0; pair < pairs; pair++, weights += 32) {
            UNROLLED for (int i = 0; i < 4; i++)
            {
                const int r = i / 2, half = i % 2;
                const uint8_t *from = row[r] + pair * pair_bytes;
                __m256i taps =
                    _mm256_shuffle_epi8(load_halves(from + at[2 * half], from + at[2 * half + 1]), shuffle[half]);
                sum[r][half] = _mm256_add_epi32(sum[r][half], _mm256_madd_epi16(taps, load32(weights + 16 * half)));
            }
        }
        UNROLLED for (int r = 0; r < 2; r++)
        {
            __m256i packed =
                _mm256_packs_epi32(_mm256_srav_epi32(sum[r][0], shift), _mm256_srav_epi32(sum[r][1], shift));
            packed = _mm256_permute4x64_epi64(packed, 0xD8);
            if (all_lanes)
                store32(out[r] + w * lanes, packed);
            else
                store_halves(out[r] + w * lanes, out[r] + (w + 2) * lanes, _mm256_shuffle_epi8(packed, closing));
        }
    }
}

void filter_rows_avx2(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2])
{
    const int lanes = filter->windows.lanes, pairs = filter->taps / 2;
    if (lanes == 0)
        filter_rows_scalar(filter, rows, sums);
    else if (lanes < 4)
        filter_rows(filter, rows, sums, pairs, false);
    else if (pairs == 1)
        filter_rows(filter, rows, sums, 1, true);
    else if (pairs == 2)
        filter_rows(filter, rows, sums, 2, true);
    else
        filter_rows(filter, rows, sums, pairs, true);
}

SPECIALISED void blend_taps(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *restrict out,
                            int count)
{
    const __m256i half = _mm256_set1_epi32(1 << (BLEND_SHIFT - 1));
    for (int next = 0; next < count; next += 32) {
        const int i = MIN(next, count - 32); /* the last step overlaps the one before */
        __m256i sum[4] = {half, half, half, half};
        for (int t = 0; t < taps; t += 2) {
            const __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(weights + t));
            UNROLLED for (int k = 0; k < 4; k += 2)
            {
                __m256i upper = load32(sums[t] + i + 8 * k), lower = load32(sums[t + 1] + i + 8 * k);
                sum[k] = _mm256_add_epi32(sum[k], _mm256_madd_epi16(_mm256_unpacklo_epi16(upper, lower), pair));
                sum[k + 1] = _mm256_add_epi32(sum[k + 1], _mm256_madd_epi16(_mm256_unpackhi_epi16(upper, lower), pair));
            }
        }
        UNROLLED for (int k = 0; k < 4; k++) sum[k] = _mm256_srai_epi32(sum[k], BLEND_SHIFT);
        store32(out + i, pack_bytes(_mm256_packs_epi32(sum[0], sum[1]), _mm256_packs_epi32(sum[2], sum[3])));
    }
}

void blend_taps_avx2(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    if (count < 32)
        blend_taps_scalar(sums, weights, taps, out, count);
    else if (taps == 2)
        blend_taps(sums, weights, 2, out, count);
    else
        blend_taps(sums, weights, taps, out, count);
}

void blend_linear_avx2(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    if (count < 32) {
        blend_linear_scalar(sums, weights, taps, out, count);
        return;
    }
    const int16_t *upper = sums[0], *lower = sums[1];
    const __m256i upper_weight = _mm256_set1_epi16(weights[0]), lower_weight = _mm256_set1_epi16(weights[1]);
    const __m256i quarter = _mm256_set1_epi16(1 << 13); /* as a rounding multiplier: (sum + 2) >> 2 */
    for (int next = 0; next < count; next += 32) {
        const int i = MIN(next, count - 32);
        __m256i words[2];
        UNROLLED for (int k = 0; k < 2; k++)
        {
            __m256i sum = _mm256_add_epi16(_mm256_mulhi_epi16(load32(upper + i + 16 * k), upper_weight),
                                           _mm256_mulhi_epi16(load32(lower + i + 16 * k), lower_weight));
            words[k] = _mm256_mulhrs_epi16(sum, quarter);
        }
        store32(out + i, pack_bytes(words[0], words[1]));
    }
}
