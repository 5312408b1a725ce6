/* The dense kernels on AVX2 with FMA. */
#include <immintrin.h>
#include <stdint.h>

typedef __m256 vec;
typedef uint32_t ivec __attribute__((vector_size(sizeof(vec))));
enum { LANES = 8, AT_ONCE = 6 };

#define vec_fma _mm256_fmadd_ps
#define vec_max _mm256_max_ps
#define vec_sqrt _mm256_sqrt_ps
#define vec_round(v) ((ivec)_mm256_cvtps_epi32(v))
#define vec_from_whole(v) _mm256_cvtepi32_ps((__m256i)(v))

/* Each lane of `a` and of `b` is two 16-bit numbers. */
static inline ivec vec_add_pairs(ivec sum, ivec a, ivec b)
{
    sum += (ivec)_mm256_madd_epi16((__m256i)a, (__m256i)b);
    __asm__("" : "+x"(sum)); /* or all the products come first, and the registers run out */
    return sum;
}

#include "kernels/dense_vector.h"

const dense_kernels dense_avx2 = {quantize, multiply, gelu, pick};
