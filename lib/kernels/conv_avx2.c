/* The network kernels on AVX2 with FMA. */
#include <immintrin.h>
#include <stdint.h>

typedef __m256 vec;
enum { LANES = 8 };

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

#include "kernels/conv_vector.h"

const conv_kernels conv_avx2 = CONV_VECTOR_KERNELS("avx2");
