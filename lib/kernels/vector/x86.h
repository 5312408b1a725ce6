/* What avx2.h and avx512.h share. */
#ifndef KERNELS_VECTOR_X86_H
#define KERNELS_VECTOR_X86_H

#include <immintrin.h>

#include "kernels/vector/types.h"

SPECIALISED __m128i load_part(const void *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

/* Plain loads and blends beat the gather instruction on most processors. */
SPECIALISED __m256i gather_eight(const uint8_t *base, const int32_t *at)
{
    __m256i words[8];
    UNROLL (i, 8)
        words[i] = _mm256_broadcastd_epi32(_mm_loadu_si32(base + at[i]));
    const __m256i low = _mm256_blend_epi32(_mm256_blend_epi32(words[0], words[1], 0x02),
                                           _mm256_blend_epi32(words[2], words[3], 0x08), 0x0C);
    const __m256i high = _mm256_blend_epi32(_mm256_blend_epi32(words[4], words[5], 0x20),
                                            _mm256_blend_epi32(words[6], words[7], 0x80), 0xC0);
    return _mm256_blend_epi32(low, high, 0xF0);
}

#endif
