/* The network kernels on AVX-512. */
#include <stdint.h>

#ifndef SIMDE_ENABLE_NATIVE_ALIASES /* a test runs this file on SIMDe's emulation */
#include <immintrin.h>
#endif

typedef __m512 vec;
enum { LANES = 16 };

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

#include "kernels/conv_vector.h"

const conv_kernels conv_avx512 = CONV_VECTOR_KERNELS("avx512");
