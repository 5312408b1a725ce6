/* The vector operations, in AVX2. avx512.h and neon.h have the same ones. */
#ifndef KERNELS_VECTOR_AVX2_H
#define KERNELS_VECTOR_AVX2_H

#include "kernels/vector/x86.h"

/* A constant with these 16 bytes in every part. */
#define EACH_PART(...) ((u8v){__VA_ARGS__, __VA_ARGS__})

/* The same 16 bytes in every part. */
SPECIALISED u8v load_each(const void *from)
{
    return (u8v)_mm256_broadcastsi128_si256(load_part(from));
}

/* Part i from base + at[i * step]. */
SPECIALISED u8v load_at(const uint8_t *base, const int32_t *at, int step)
{
    return (u8v)_mm256_set_m128i(load_part(base + at[step]), load_part(base + at[0]));
}

/* The parts lie `step` bytes apart. They are stored in order, so they may overlap. */
SPECIALISED u8v load_spaced(const uint8_t *from, size_t step)
{
    return (u8v)_mm256_set_m128i(load_part(from + step), load_part(from));
}

SPECIALISED void store_spaced(void *to, size_t step, u8v value)
{
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128((__m256i)value));
    _mm_storeu_si128((__m128i *)((uint8_t *)to + step), _mm256_extracti128_si256((__m256i)value, 1));
}

/* Stores the first `size` bytes of each part, one after the other, and nothing more. `size` is 4 or 12. */
SPECIALISED void store_starts(uint8_t *to, u8v value, int size)
{
    const __m128i low = _mm256_castsi256_si128((__m256i)value), high = _mm256_extracti128_si256((__m256i)value, 1);
    if (size == 4) {
        _mm_storeu_si64(to, _mm_unpacklo_epi32(low, high));
    } else {
        _mm_storeu_si128((__m128i *)to, low);
        _mm_storeu_si64(to + 12, high);
        _mm_storeu_si32(to + 20, _mm_srli_si128(high, 8));
    }
}

/* Four bytes in every lane. */
SPECIALISED u8v load_word(const void *from)
{
    return (u8v)_mm256_broadcastd_epi32(_mm_loadu_si32(from));
}

/* Lane i from base + at[i]. */
SPECIALISED u8v gather_words(const uint8_t *base, const int32_t *at)
{
    return (u8v)gather_eight(base, at);
}

/* An index with its top bit set gives 0. */
SPECIALISED u8v shuffle(u8v bytes, u8v indexes)
{
    return (u8v)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)indexes);
}

/* Alternates the elements, of this many bits, from the low or the high halves of `a` and `b`. */
#define ZIP_LOW(bits, a, b) ((u8v)_mm256_unpacklo_epi##bits((__m256i)(a), (__m256i)(b)))
#define ZIP_HIGH(bits, a, b) ((u8v)_mm256_unpackhi_epi##bits((__m256i)(a), (__m256i)(b)))

/* With saturation; each part holds a's, then b's. */
SPECIALISED i16v narrow_to_16(i32v a, i32v b)
{
    return (i16v)_mm256_packs_epi32((__m256i)a, (__m256i)b);
}

SPECIALISED u8v narrow_to_8(i16v a, i16v b)
{
    return (u8v)_mm256_packus_epi16((__m256i)a, (__m256i)b);
}

/* After narrowing: all of a's, then all of b's. */
SPECIALISED u8v in_order(u8v narrowed)
{
    return (u8v)_mm256_permute4x64_epi64((__m256i)narrowed, 0xD8);
}

/* The sum of each two neighbouring products. */
SPECIALISED i32v multiply_pairs(i16v a, i16v b)
{
    return (i32v)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

SPECIALISED i16v add_pairs(u8v bytes)
{
    return (i16v)_mm256_maddubs_epi16((__m256i)bytes, _mm256_set1_epi8(1));
}

/* (a * b) >> 16, for values that are not negative. */
SPECIALISED i16v multiply_high(i16v a, i16v b)
{
    return (i16v)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
}

/* (value + 2) >> 2 */
SPECIALISED i16v quarter(i16v value)
{
    return (i16v)_mm256_mulhrs_epi16((__m256i)value, _mm256_set1_epi16(1 << 13));
}

/* NaN becomes the limit. */
SPECIALISED f32v at_least(f32v value, float low)
{
    return _mm256_max_ps(value, _mm256_set1_ps(low));
}

SPECIALISED f32v at_most(f32v value, float high)
{
    return _mm256_min_ps(value, _mm256_set1_ps(high));
}

SPECIALISED f32v round_down(f32v value)
{
    return _mm256_floor_ps(value);
}

SPECIALISED i32v round_to_even(f32v value)
{
    return (i32v)_mm256_cvtps_epi32(value);
}

/* Of the results of a comparison. */
SPECIALISED bool any(i32v holds)
{
    return _mm256_movemask_epi8((__m256i)holds) != 0;
}

#endif
