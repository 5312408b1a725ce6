/* The network kernels in plain C. They give the same bits as the vector levels; conv_avx2.c says what each does. */
#include <stdint.h>
#include <string.h>

#include "core/memory.h"

enum { LANES = 4, REGISTERS = 16, LEAST_BYTE = 0 };
typedef float vec __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t ivec __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline vec vec_load(const float *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void vec_store(float *to, vec v)
{
    memcpy(to, &v, sizeof v);
}

static inline vec vec_splat(float value)
{
    return (vec){value, value, value, value};
}

typedef double two_doubles __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t two_words __attribute__((vector_size(2 * sizeof(int64_t))));

/* a + b, rounded so that its last bit is odd unless it is exact. Rounding that again, to float, is as rounding once. */
static inline two_doubles add_to_odd(two_doubles a, two_doubles b)
{
    const two_doubles sum = a + b, part = sum - a, lost = (a - (sum - part)) + (b - part);
    const two_words too_large = (lost * sum < 0), too_small = (lost * sum > 0); /* -1 where true */
    return (two_doubles)(((two_words)sum + too_large) | ((too_large | too_small) & 1));
}

/* As fmaf(), which takes a hundred times as long on a processor without that instruction. */
static vec vec_fma(vec a, vec b, vec sum)
{
    const two_doubles low =
        add_to_odd((two_doubles){a[0], a[1]} * (two_doubles){b[0], b[1]}, (two_doubles){sum[0], sum[1]});
    const two_doubles high =
        add_to_odd((two_doubles){a[2], a[3]} * (two_doubles){b[2], b[3]}, (two_doubles){sum[2], sum[3]});
    return (vec){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
}

static inline vec vec_max(vec v, vec floor)
{
    const ivec above = v > floor;
    return (vec)(((ivec)v & above) | ((ivec)floor & ~above));
}

static inline vec vec_min(vec v, vec ceiling)
{
    return -vec_max(-v, -ceiling);
}

static inline vec vec_abs(vec v)
{
    return (vec)((ivec)v & INT32_MAX);
}

static inline float vec_largest(vec v)
{
    return MAX(MAX(v[0], v[1]), MAX(v[2], v[3]));
}

static inline vec vec_load_u8(const uint8_t *from)
{
    return (vec){from[0], from[1], from[2], from[3]};
}

/* Within -most - 1 to most. Adding a number whose last bit is worth 1 does the rounding. */
static inline ivec rounded(vec v, float most)
{
    const vec held = -vec_max(-vec_max(v, vec_splat(-most - 1)), vec_splat(-most)), large = vec_splat(0x1.8p23F);
    return __builtin_convertvector(held + large - large, ivec);
}

static inline void vec_store_i8(int8_t *to, vec v)
{
    const ivec whole = rounded(v, INT8_MAX);
    for (int i = 0; i < LANES; i++)
        to[i] = (int8_t)whole[i];
}

static inline void vec_store_i16(int16_t *to, vec v)
{
    const ivec whole = rounded(v, INT16_MAX);
    const int16_t narrow[LANES] = {(int16_t)whole[0], (int16_t)whole[1], (int16_t)whole[2], (int16_t)whole[3]};
    memcpy(to, narrow, sizeof narrow);
}

typedef int16_t words __attribute__((vector_size(sizeof(ivec))));

/* All the first weights come before the second ones. */
static inline void pairs_store(void *to, vec first, vec second)
{
    vec_store_i16(to, first);
    vec_store_i16((int16_t *)to + LANES, second);
}

static inline ivec weights_load(const void *from)
{
    ivec pairs;
    memcpy(&pairs, from, sizeof pairs);
    return pairs;
}

static inline ivec pair_splat(const int16_t *from)
{
    int16_t pair[2];
    memcpy(pair, from, sizeof pair);
    return (ivec)(words){pair[0], pair[0], pair[0], pair[0], pair[1], pair[1], pair[1], pair[1]};
}

static inline ivec pairs_multiply_add(ivec pair, ivec weights, ivec sums)
{
    int16_t a[2 * LANES], b[2 * LANES];
    int32_t products[2 * LANES];
    ivec halves[2];
    memcpy(a, &pair, sizeof a);
    memcpy(b, &weights, sizeof b);
    for (int i = 0; i < 2 * LANES; i++)
        products[i] = a[i] * b[i];
    memcpy(halves, products, sizeof halves);
    return sums + halves[0] + halves[1];
}

static inline vec vec_of_sums(ivec sums)
{
    return __builtin_convertvector(sums, vec);
}

static inline ivec sums_of_vec(vec v)
{
    return __builtin_convertvector(v, ivec);
}

static inline void vec_store_low_bytes(uint8_t *to, vec v)
{
    for (int i = 0; i < LANES; i++)
        to[i] = (uint8_t)((ivec)v)[i];
}

/* All the first weights come before the second ones, and so on. */
static inline void quads_store(void *to, const vec four[4])
{
    for (int i = 0; i < 4; i++)
        vec_store_low_bytes((uint8_t *)to + i * LANES, four[i]);
}

static inline ivec quad_splat(const uint8_t *from)
{
    return (ivec){from[0], from[1], from[2], from[3]};
}

static inline ivec quads_multiply_add(ivec quad, ivec weights, ivec sums)
{
    int8_t w[4][LANES];
    memcpy(w, &weights, sizeof w);
    for (int i = 0; i < 4; i++)
        sums += quad[i] * (ivec){w[i][0], w[i][1], w[i][2], w[i][3]};
    return sums;
}

#include "kernels/conv_vector.h"

const conv_kernels conv_scalar = CONV_VECTOR_KERNELS("scalar");
