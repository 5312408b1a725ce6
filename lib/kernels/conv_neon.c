/* The network kernels on 64-bit Arm. */
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

typedef float32x4_t vec;
enum { LANES = 4 };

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

#include "kernels/conv_vector.h"

const conv_kernels conv_neon = CONV_VECTOR_KERNELS("neon");
