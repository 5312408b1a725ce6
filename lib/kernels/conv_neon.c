/* The network kernels on 64-bit Arm. */
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

typedef float32x4_t vec;
typedef int32x4_t ivec;
enum { LANES = 4, REGISTERS = 16 /* of 32: each splat takes one too */ };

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

static inline ivec pairs_load(const int16_t *from)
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

#include "kernels/conv_vector.h"

const conv_kernels conv_neon = CONV_VECTOR_KERNELS("neon");
