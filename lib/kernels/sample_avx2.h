/* The steps that the AVX2 samplers share. A vector holds one value for each of eight pixels. */
#ifndef KERNELS_SAMPLE_AVX2_H
#define KERNELS_SAMPLE_AVX2_H

#include "kernels/inline.h"
#include "kernels/sample.h"
#include "kernels/vector_avx2.h"

SPECIALISED __m256i round_tie(__m256 value, bool ties_up)
{
    return _mm256_cvtps_epi32(ties_up ? _mm256_floor_ps(_mm256_add_ps(value, _mm256_set1_ps(0.5F))) : value);
}

SPECIALISED __m256 lerp(__m256 from, __m256 to, __m256 t)
{
    return _mm256_add_ps(from, _mm256_mul_ps(_mm256_sub_ps(to, from), t));
}

/* Byte `index` of each 32-bit lane. */
SPECIALISED __m256i byte_of(__m256i lanes, int index)
{
    const __m256i first_bytes = _mm256_setr_epi32(0, 4, 8, 12, 0, 4, 8, 12);
    return _mm256_shuffle_epi8(lanes, _mm256_add_epi32(first_bytes, _mm256_set1_epi32((int)0x80808000 + index)));
}

SPECIALISED __m256i broadcast4(const uint8_t *from)
{
    return _mm256_broadcastd_epi32(_mm_loadu_si32(from));
}

/* Four bytes from each offset. Plain loads and blends beat the gather instruction on most processors. */
SPECIALISED __m256i gather4(const uint8_t *base, const int32_t at[8])
{
    __m256i a = _mm256_blend_epi32(broadcast4(base + at[0]), broadcast4(base + at[1]), 0x02);
    __m256i b = _mm256_blend_epi32(broadcast4(base + at[2]), broadcast4(base + at[3]), 0x08);
    __m256i c = _mm256_blend_epi32(broadcast4(base + at[4]), broadcast4(base + at[5]), 0x20);
    __m256i d = _mm256_blend_epi32(broadcast4(base + at[6]), broadcast4(base + at[7]), 0x80);
    return _mm256_blend_epi32(_mm256_blend_epi32(a, b, 0x0C), _mm256_blend_epi32(c, d, 0xC0), 0xF0);
}

#endif
