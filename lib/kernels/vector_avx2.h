/* Loads and stores for the AVX2 image kernels. None needs alignment. */
#ifndef KERNELS_VECTOR_AVX2_H
#define KERNELS_VECTOR_AVX2_H

#include <immintrin.h>

static inline __m128i load16(const void *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

static inline __m256i load32(const void *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

static inline __m256i load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load16(low)), load16(high), 1);
}

static inline __m256i load_twice(const void *from)
{
    return _mm256_broadcastsi128_si256(load16(from));
}

static inline void store16(void *to, __m128i value)
{
    _mm_storeu_si128((__m128i *)to, value);
}

static inline void store32(void *to, __m256i value)
{
    _mm256_storeu_si256((__m256i *)to, value);
}

/* The high half is stored last, so it may overlap the low one. */
static inline void store_halves(void *low, void *high, __m256i value)
{
    store16(low, _mm256_castsi256_si128(value));
    store16(high, _mm256_extracti128_si256(value, 1));
}

/* 32 values of 16 bits to saturated bytes, in order. */
static inline __m256i pack_bytes(__m256i first, __m256i second)
{
    return _mm256_permute4x64_epi64(_mm256_packus_epi16(first, second), 0xD8);
}

#endif
