/* Loads and stores for the AVX2 image kernels. None needs alignment. */
#ifndef KERNELS_VECTOR_AVX2_H
#define KERNELS_VECTOR_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#include "kernels/inline.h"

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

/* Stores eight pixels, whose channels are the first bytes of each lane. */
SPECIALISED void store_pixels(uint8_t *out, __m256i pixels, int channels)
{
    static const int8_t closing[3][16] = {
        {0, 4, 8, 12}, {0, 1, 4, 5, 8, 9, 12, 13}, {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}};
    static const int32_t joining[3][8] = {{0, 4}, {0, 1, 4, 5}, {0, 1, 2, 4, 5, 6}};
    if (channels == 4) {
        store32(out, pixels);
        return;
    }
    pixels = _mm256_shuffle_epi8(pixels, load_twice(closing[channels - 1]));
    pixels = _mm256_permutevar8x32_epi32(pixels, load32(joining[channels - 1]));
    if (channels == 1)
        _mm_storeu_si64(out, _mm256_castsi256_si128(pixels));
    else
        store16(out, _mm256_castsi256_si128(pixels));
    if (channels == 3)
        _mm_storeu_si64(out + 16, _mm256_extracti128_si256(pixels, 1));
}

/* Saturates four channels to bytes, and puts each pixel's in its lane. */
SPECIALISED __m256i join_channels(const __m256i values[4])
{
    static const int8_t transposing[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32(values[0], values[1]), _mm256_packs_epi32(values[2], values[3]));
    return _mm256_shuffle_epi8(bytes, load_twice(transposing));
}

#endif
