/* The dense kernels on AVX-512, with VNNI or without. */
#ifndef KERNELS_DENSE_AVX512_H
#define KERNELS_DENSE_AVX512_H

#include <immintrin.h>
#include <stdint.h>

typedef __m512 vec;
typedef uint32_t ivec __attribute__((vector_size(sizeof(vec))));
enum { LANES = 16, AT_ONCE = 12 };

#define vec_fma _mm512_fmadd_ps
#define vec_max _mm512_max_ps
#define vec_sqrt _mm512_sqrt_ps
#define vec_round(v) ((ivec)_mm512_cvtps_epi32(v))
#define vec_from_whole(v) _mm512_cvtepi32_ps((__m512i)(v))

/* Each lane of `a` and of `b` is two 16-bit numbers. */
static inline ivec vec_add_pairs(ivec sum, ivec a, ivec b)
{
    /* Given intrinsics alone, GCC 12 copies every sum, or runs out of registers. */
#ifdef __AVX512VNNI__
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#else
    __asm__("vpaddd %1, %0, %0" : "+v"(sum) : "v"(_mm512_madd_epi16((__m512i)a, (__m512i)b)));
#endif
    return sum;
}

#include "kernels/dense_vector.h"

#endif
