/* The network kernels on 64-bit Arm. */
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

typedef float32x4_t vec;
typedef int32x4_t ivec;
enum { LANES = 4, REGISTERS = 16 /* of 32: each splat takes one too */, LEAST_BYTE = INT8_MIN };

static inline vec vec_load(const float *from)
{
    return vld1q_f32(from);
}

static inline void vec_store(float *to, vec v)
{
    vst1q_f32(to, v);
}

static inline vec vec_splat(float value)
{
    return vdupq_n_f32(value);
}

static inline vec vec_fma(vec a, vec b, vec sum)
{
    return vfmaq_f32(sum, a, b);
}

static inline vec vec_max(vec v, vec floor)
{
    return vmaxq_f32(v, floor);
}

static inline vec vec_min(vec v, vec ceiling)
{
    return vminq_f32(v, ceiling);
}

static inline vec vec_abs(vec v)
{
    return vabsq_f32(v);
}

static inline float vec_largest(vec v)
{
    return vmaxvq_f32(v);
}

static inline vec vec_load_u8(const uint8_t *from)
{
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}

static inline void vec_store_i8(int8_t *to, vec v)
{
    /* The conversion would turn NaN into 0; this maximum prefers the number. */
    int16x4_t words = vqmovn_s32(vcvtnq_s32_f32(vmaxnmq_f32(v, vec_splat(INT8_MIN))));
    int32_t bytes = vget_lane_s32(vreinterpret_s32_s8(vqmovn_s16(vcombine_s16(words, words))), 0);
    memcpy(to, &bytes, sizeof bytes);
}

static inline void vec_store_i16(int16_t *to, vec v)
{
    vst1_s16(to, vqmovn_s32(vcvtnq_s32_f32(v)));
}

/* All the first weights come before the second ones. */
static inline void pairs_store(void *to, vec first, vec second)
{
    vec_store_i16(to, first);
    vec_store_i16((int16_t *)to + LANES, second);
}

static inline ivec weights_load(const void *from)
{
    return vreinterpretq_s32_s16(vld1q_s16(from));
}

static inline ivec pair_splat(const int16_t *from)
{
    int32_t pair;
    memcpy(&pair, from, sizeof pair);
    return vdupq_n_s32(pair);
}

static inline ivec pairs_multiply_add(ivec pair, ivec weights, ivec sums)
{
    const int16x8_t both = vreinterpretq_s16_s32(pair), w = vreinterpretq_s16_s32(weights);
    return vmlal_high_laneq_s16(vmlal_laneq_s16(sums, vget_low_s16(w), both, 0), w, both, 1);
}

static inline vec vec_of_sums(ivec sums)
{
    return vcvtq_f32_s32(sums);
}

static inline ivec sums_of_vec(vec v)
{
    return vcvtq_s32_f32(v);
}

static inline void vec_store_low_bytes(uint8_t *to, vec v)
{
    const uint16x4_t words = vmovn_u32(vreinterpretq_u32_f32(v));
    const uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(words, words))), 0);
    memcpy(to, &bytes, sizeof bytes);
}

/* Each lane's first two weights come before all the last two. */
static inline void quads_store(void *to, const vec four[4])
{
    uint16x4_t pairs[2];
    for (int i = 0; i < 2; i++)
        pairs[i] =
            vmovn_u32(vsliq_n_u32(vreinterpretq_u32_f32(four[2 * i]), vreinterpretq_u32_f32(four[2 * i + 1]), 8));
    vst1q_u16(to, vcombine_u16(pairs[0], pairs[1]));
}

static inline ivec quad_splat(const uint8_t *from)
{
    int16_t pairs[2];
    memcpy(pairs, from, sizeof pairs);
    return vreinterpretq_s32_s16(vcombine_s16(vdup_n_s16(pairs[0]), vdup_n_s16(pairs[1])));
}

/* Two products of signed bytes fit 16 bits, since no weight is -128. */
static inline ivec quads_multiply_add(ivec quad, ivec weights, ivec sums)
{
    const int8x16_t w = vreinterpretq_s8_s32(weights), inputs = vreinterpretq_s8_s32(quad);
    return vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(inputs), vget_low_s8(w)), inputs, w));
}

#include "kernels/conv_vector.h"

const conv_kernels conv_neon = CONV_VECTOR_KERNELS("neon");
