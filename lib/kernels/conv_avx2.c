/* The network kernels on AVX2 with FMA. */
#include <immintrin.h>
#include <stdint.h>

typedef __m256 vec;
typedef __m256i ivec;
enum { LANES = 8, REGISTERS = 16, LEAST_BYTE = 0 /* of an 8-bit input */ };

static inline vec vec_load(const float *from)
{
    return _mm256_loadu_ps(from);
}

static inline void vec_store(float *to, vec v)
{
    _mm256_storeu_ps(to, v);
}

static inline vec vec_splat(float value)
{
    return _mm256_set1_ps(value);
}

static inline vec vec_fma(vec a, vec b, vec sum)
{
    return _mm256_fmadd_ps(a, b, sum);
}

static inline vec vec_max(vec v, vec floor)
{
    return _mm256_max_ps(v, floor);
}

static inline vec vec_min(vec v, vec ceiling)
{
    return _mm256_min_ps(v, ceiling);
}

static inline vec vec_abs(vec v)
{
    return _mm256_andnot_ps(vec_splat(-0.F), v);
}

static inline float vec_largest(vec v)
{
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

static inline vec vec_load_u8(const uint8_t *from)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
}

static inline void vec_store_i8(int8_t *to, vec v)
{
    /* The conversion turns NaN and huge values into INT32_MIN, so cap them first. */
    __m256i whole = _mm256_cvtps_epi32(_mm256_min_ps(vec_splat(INT8_MAX), v));
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
    _mm_storeu_si64(to, _mm_packs_epi16(words, words));
}

/* Rounds to the nearest, and saturates. */
static inline void vec_store_i16(int16_t *to, vec v)
{
    __m256i whole = _mm256_cvtps_epi32(v);
    _mm_storeu_si128((__m128i *)to, _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
}

/* Rounds two weights for each lane, and stores them as pairs_multiply_add() wants them. */
static inline void pairs_store(void *to, vec first, vec second)
{
    __m256i high = _mm256_slli_epi32(_mm256_cvtps_epi32(second), 16);
    _mm256_storeu_si256(to, _mm256_blend_epi16(_mm256_cvtps_epi32(first), high, 0xAA));
}

static inline ivec weights_load(const void *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

/* The same two numbers for every lane. */
static inline ivec pair_splat(const int16_t *from)
{
    return _mm256_broadcastd_epi32(_mm_loadu_si32(from));
}

/* Adds to each sum the two products of the pair and that lane's weights. */
static inline ivec pairs_multiply_add(ivec pair, ivec weights, ivec sums)
{
    /* Left to itself, the compiler regroups the additions and runs out of registers. */
    __asm__("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16(pair, weights)));
    return sums;
}

static inline vec vec_of_sums(ivec sums)
{
    return _mm256_cvtepi32_ps(sums);
}

/* For whole numbers. */
static inline ivec sums_of_vec(vec v)
{
    return _mm256_cvtps_epi32(v);
}

/* Stores the last 8 bits of each float. */
static inline void vec_store_low_bytes(uint8_t *to, vec v)
{
    const __m256i halves = _mm256_shuffle_epi8(_mm256_castps_si256(v), _mm256_set1_epi32(0x0C080400));
    _mm_storeu_si64(to, _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

/* Stores the last 8 bits of four weights for each lane, as quads_multiply_add() wants them. */
static inline void quads_store(void *to, const vec four[4])
{
    __m256i bytes = _mm256_setzero_si256();
    for (int i = 0; i < 4; i++)
        bytes = _mm256_or_si256(_mm256_srli_epi32(bytes, 8), _mm256_slli_epi32(_mm256_castps_si256(four[i]), 24));
    _mm256_storeu_si256(to, bytes);
}

/* The same four bytes for every lane. */
static inline ivec quad_splat(const uint8_t *from)
{
    return pair_splat((const int16_t *)from);
}

/* Adds to each sum the four products of those bytes and that lane's weights. */
static inline ivec quads_multiply_add(ivec quad, ivec weights, ivec sums)
{
    return pairs_multiply_add(_mm256_maddubs_epi16(quad, weights), _mm256_set1_epi16(1), sums);
}

#include "kernels/conv_vector.h"

const conv_kernels conv_avx2 = CONV_VECTOR_KERNELS("avx2");
