/* The vector operations, in AVX-512. avx2.h says what each does; those at the end are this level's own. */
#ifndef KERNELS_VECTOR_AVX512_H
#define KERNELS_VECTOR_AVX512_H

#include "kernels/vector/x86.h"

#define EACH_PART(...) ((u8v){__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__})

SPECIALISED u8v join_halves(__m256i low, __m256i high)
{
    return (u8v)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

SPECIALISED u8v load_parts(const uint8_t *a, const uint8_t *b, const uint8_t *c, const uint8_t *d)
{
    return join_halves(_mm256_set_m128i(load_part(b), load_part(a)), _mm256_set_m128i(load_part(d), load_part(c)));
}

SPECIALISED u8v load_each(const void *from)
{
    return (u8v)_mm512_broadcast_i32x4(load_part(from));
}

SPECIALISED u8v load_at(const uint8_t *base, const int32_t *at, ptrdiff_t step)
{
    return load_parts(base + at[0], base + at[step], base + at[2 * step], base + at[3 * step]);
}

SPECIALISED u8v load_spaced(const uint8_t *from, size_t step)
{
    return load_parts(from, from + step, from + 2 * step, from + 3 * step);
}

SPECIALISED void store_spaced(void *to, size_t step, u8v value)
{
    uint8_t *bytes = to;
    _mm_storeu_si128((__m128i *)bytes, _mm512_castsi512_si128((__m512i)value));
    _mm_storeu_si128((__m128i *)(bytes + step), _mm512_extracti32x4_epi32((__m512i)value, 1));
    _mm_storeu_si128((__m128i *)(bytes + 2 * step), _mm512_extracti32x4_epi32((__m512i)value, 2));
    _mm_storeu_si128((__m128i *)(bytes + 3 * step), _mm512_extracti32x4_epi32((__m512i)value, 3));
}

SPECIALISED void store_starts(uint8_t *to, u8v value, int size)
{
    const i32v order = size == 4 ? (i32v){0, 4, 8, 12} : (i32v){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    const __m512i joined = _mm512_permutexvar_epi32((__m512i)order, (__m512i)value);
    if (size == 4) {
        _mm_storeu_si128((__m128i *)to, _mm512_castsi512_si128(joined));
    } else {
        _mm256_storeu_si256((__m256i *)to, _mm512_castsi512_si256(joined));
        _mm_storeu_si128((__m128i *)(to + 32), _mm512_extracti32x4_epi32(joined, 2));
    }
}

SPECIALISED u8v load_word(const void *from)
{
    return (u8v)_mm512_broadcastd_epi32(_mm_loadu_si32(from));
}

SPECIALISED u8v gather_words(const uint8_t *base, const int32_t *at)
{
    return join_halves(gather_eight(base, at), gather_eight(base, at + 8));
}

SPECIALISED u8v shuffle(u8v bytes, u8v indexes)
{
    return (u8v)_mm512_shuffle_epi8((__m512i)bytes, (__m512i)indexes);
}

#define ZIP_LOW(bits, a, b) ((u8v)_mm512_unpacklo_epi##bits((__m512i)(a), (__m512i)(b)))
#define ZIP_HIGH(bits, a, b) ((u8v)_mm512_unpackhi_epi##bits((__m512i)(a), (__m512i)(b)))

SPECIALISED i16v narrow_to_16(i32v a, i32v b)
{
    return (i16v)_mm512_packs_epi32((__m512i)a, (__m512i)b);
}

SPECIALISED u8v narrow_to_8(i16v a, i16v b)
{
    return (u8v)_mm512_packus_epi16((__m512i)a, (__m512i)b);
}

SPECIALISED u8v in_order(u8v narrowed)
{
    return (u8v)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), (__m512i)narrowed);
}

SPECIALISED i32v multiply_pairs(i16v a, i16v b)
{
    return (i32v)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

SPECIALISED i16v add_pairs(u8v bytes)
{
    return (i16v)_mm512_maddubs_epi16((__m512i)bytes, _mm512_set1_epi8(1));
}

SPECIALISED i16v multiply_high(i16v a, i16v b)
{
    return (i16v)_mm512_mulhi_epi16((__m512i)a, (__m512i)b);
}

SPECIALISED i16v quarter(i16v value)
{
    return (i16v)_mm512_mulhrs_epi16((__m512i)value, _mm512_set1_epi16(1 << 13));
}

SPECIALISED f32v at_least(f32v value, float low)
{
    return _mm512_max_ps(value, _mm512_set1_ps(low));
}

SPECIALISED f32v at_most(f32v value, float high)
{
    return _mm512_min_ps(value, _mm512_set1_ps(high));
}

SPECIALISED f32v round_down(f32v value)
{
    return _mm512_floor_ps(value);
}

SPECIALISED i32v round_to_even(f32v value)
{
    return (i32v)_mm512_cvtps_epi32(value);
}

/* Any lane that is negative counts. */
SPECIALISED bool any(i32v holds)
{
    return _mm512_movepi32_mask((__m512i)holds) != 0;
}

/* Widens bytes from anywhere in two vectors to `size` bytes each. An index is the first byte of its element. */
SPECIALISED u8v pick_across(u8v first, u8v second, u8v indexes, int size)
{
    const __m512i a = (__m512i)first, b = (__m512i)second, at = (__m512i)indexes;
#ifdef __AVX512VBMI__
    return (u8v)_mm512_maskz_permutex2var_epi8(size == 2 ? 0x5555555555555555 : 0x1111111111111111, a, at, b);
#else
    /* The element that holds the byte, and then the byte within it. */
    if (size == 2) {
        const __m512i holders = _mm512_permutex2var_epi16(a, _mm512_srli_epi16(at, 1), b);
        return (u8v)((i16v)_mm512_srlv_epi16(holders, (__m512i)(((i16v)at & 1) << 3)) & 0xFF);
    }
    const __m512i holders = _mm512_permutex2var_epi32(a, _mm512_srli_epi32(at, 2), b);
    return (u8v)((i32v)_mm512_srlv_epi32(holders, (__m512i)(((i32v)at & 3) << 3)) & 0xFF);
#endif
}

/* Lane i is from[indexes[i]], of the first vector's worth. */
SPECIALISED f32v pick_floats(const float *from, i32v indexes)
{
    return _mm512_permutexvar_ps((__m512i)indexes, _mm512_loadu_ps(from));
}

/* Every lane of part i is from[i]. */
SPECIALISED i32v spread_over_parts(const int32_t *from)
{
    return (i32v)_mm512_permutexvar_epi32((__m512i)(lane_numbers() >> 2), _mm512_castsi128_si512(load_part(from)));
}

#endif
