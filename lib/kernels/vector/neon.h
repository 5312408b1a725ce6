/* The vector operations, in NEON. avx2.h says what each does. */
#ifndef KERNELS_VECTOR_NEON_H
#define KERNELS_VECTOR_NEON_H

#include <arm_neon.h>

#include "kernels/vector/types.h"

#define EACH_PART(...) ((u8v){__VA_ARGS__})

SPECIALISED u8v load_each(const void *from)
{
    return load(from);
}

SPECIALISED u8v load_at(const uint8_t *base, const int32_t *at, int step)
{
    (void)step;
    return load(base + at[0]);
}

SPECIALISED u8v load_spaced(const uint8_t *from, size_t step)
{
    (void)step;
    return load(from);
}

SPECIALISED void store_spaced(void *to, size_t step, u8v value)
{
    (void)step;
    store(to, value);
}

SPECIALISED void store_starts(uint8_t *to, u8v value, int size)
{
    memcpy(to, &value, size);
}

SPECIALISED int32_t word_at(const void *from)
{
    int32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

SPECIALISED u8v load_word(const void *from)
{
    return (u8v)repeat(word_at(from));
}

SPECIALISED u8v gather_words(const uint8_t *base, const int32_t *at)
{
    return (u8v)(i32v){word_at(base + at[0]), word_at(base + at[1]), word_at(base + at[2]), word_at(base + at[3])};
}

SPECIALISED u8v shuffle(u8v bytes, u8v indexes)
{
    return vqtbl1q_u8(bytes, indexes);
}

#define ZIP_LOW(bits, a, b) \
    ((u8v)vzip1q_u##bits((__typeof__(vdupq_n_u##bits(0)))(a), (__typeof__(vdupq_n_u##bits(0)))(b)))
#define ZIP_HIGH(bits, a, b) \
    ((u8v)vzip2q_u##bits((__typeof__(vdupq_n_u##bits(0)))(a), (__typeof__(vdupq_n_u##bits(0)))(b)))

SPECIALISED i16v narrow_to_16(i32v a, i32v b)
{
    return vqmovn_high_s32(vqmovn_s32(a), b);
}

SPECIALISED u8v narrow_to_8(i16v a, i16v b)
{
    return vqmovun_high_s16(vqmovun_s16(a), b);
}

SPECIALISED u8v in_order(u8v narrowed)
{
    return narrowed;
}

SPECIALISED i32v multiply_pairs(i16v a, i16v b)
{
    return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

SPECIALISED i16v add_pairs(u8v bytes)
{
    return (i16v)vpaddlq_u8(bytes);
}

SPECIALISED i16v multiply_high(i16v a, i16v b)
{
    return vshrq_n_s16(vqdmulhq_s16(a, b), 1);
}

SPECIALISED i16v quarter(i16v value)
{
    return vrshrq_n_s16(value, 2);
}

SPECIALISED f32v at_least(f32v value, float low)
{
    return vbslq_f32(vcgtq_f32(value, vdupq_n_f32(low)), value, vdupq_n_f32(low));
}

SPECIALISED f32v at_most(f32v value, float high)
{
    return vminnmq_f32(value, vdupq_n_f32(high));
}

SPECIALISED f32v round_down(f32v value)
{
    return vrndmq_f32(value);
}

SPECIALISED i32v round_to_even(f32v value)
{
    return vcvtnq_s32_f32(value);
}

SPECIALISED bool any(i32v holds)
{
    return vmaxvq_u32((uint32x4_t)holds) != 0;
}

#endif
