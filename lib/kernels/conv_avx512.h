/* The network kernels on AVX-512, with VNNI or without. */
#ifndef KERNELS_CONV_AVX512_H
#define KERNELS_CONV_AVX512_H

#include <stdint.h>
#include <string.h>

#ifndef SIMDE_ENABLE_NATIVE_ALIASES /* a test runs this file on SIMDe's emulation */
#include <immintrin.h>
#endif

typedef __m512 vec;
typedef __m512i ivec;
enum { LANES = 16, REGISTERS = 32, LEAST_BYTE = 0 };

static inline vec vec_load(const float *from)
{
    return _mm512_loadu_ps(from);
}

static inline void vec_store(float *to, vec v)
{
    _mm512_storeu_ps(to, v);
}

static inline vec vec_splat(float value)
{
    return _mm512_set1_ps(value);
}

static inline vec vec_fma(vec a, vec b, vec sum)
{
    return _mm512_fmadd_ps(a, b, sum);
}

static inline vec vec_max(vec v, vec floor)
{
    return _mm512_max_ps(v, floor);
}

static inline vec vec_min(vec v, vec ceiling)
{
    return _mm512_min_ps(v, ceiling);
}

static inline vec vec_abs(vec v)
{
    return _mm512_abs_ps(v);
}

static inline float vec_largest(vec v)
{
    return _mm512_reduce_max_ps(v);
}

static inline vec vec_load_u8(const uint8_t *from)
{
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from)));
}

static inline void vec_store_i8(int8_t *to, vec v)
{
    /* The conversion turns NaN and huge values into INT32_MIN, so cap them first. */
    __m512i whole = _mm512_cvtps_epi32(_mm512_min_ps(vec_splat(INT8_MAX), v));
    _mm_storeu_si128((__m128i *)to, _mm512_cvtsepi32_epi8(whole));
}

static inline void vec_store_i16(int16_t *to, vec v)
{
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(v)));
}

static inline void pairs_store(void *to, vec first, vec second)
{
    __m512i high = _mm512_slli_epi32(_mm512_cvtps_epi32(second), 16);
    _mm512_storeu_si512(to, _mm512_mask_blend_epi16(0xAAAAAAAA, _mm512_cvtps_epi32(first), high));
}

static inline ivec weights_load(const void *from)
{
    return _mm512_loadu_si512(from);
}

static inline ivec pair_splat(const int16_t *from)
{
    int32_t pair;
    memcpy(&pair, from, sizeof pair);
    return _mm512_set1_epi32(pair);
}

static inline ivec pairs_multiply_add(ivec pair, ivec weights, ivec sums)
{
    /* Given intrinsics alone, GCC loads the weights again for every product, or runs out of registers. */
#if defined(SIMDE_ENABLE_NATIVE_ALIASES)
    sums = simde_mm512_add_epi32(sums, simde_mm512_madd_epi16(pair, weights));
#elif defined(__AVX512VNNI__)
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(pair), "v"(weights));
#else
    __asm__("vpaddd %1, %0, %0" : "+v"(sums) : "v"(_mm512_madd_epi16(pair, weights)));
#endif
    return sums;
}

static inline vec vec_of_sums(ivec sums)
{
    return _mm512_cvtepi32_ps(sums);
}

static inline ivec sums_of_vec(vec v)
{
    return _mm512_cvtps_epi32(v);
}

static inline void vec_store_low_bytes(uint8_t *to, vec v)
{
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((ivec)v));
}

static inline void quads_store(void *to, const vec four[4])
{
    ivec bytes = {0};
    for (int i = 0; i < 4; i++)
        bytes = _mm512_srli_epi32(bytes, 8) | _mm512_slli_epi32((ivec)four[i], 24);
    _mm512_storeu_si512(to, bytes);
}

static inline ivec quad_splat(const uint8_t *from)
{
    return pair_splat((const int16_t *)from);
}

static inline ivec quads_multiply_add(ivec quad, ivec weights, ivec sums)
{
#if defined(__AVX512VNNI__)
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(quad), "v"(weights));
    return sums;
#else
    return pairs_multiply_add(_mm512_maddubs_epi16(quad, weights), _mm512_set1_epi16(1), sums);
#endif
}

#include "kernels/conv_vector.h"

#endif
