/* The image kernels in this folder are written once, on the compiler's vector types and the few operations that avx2.h,
 * avx512.h and neon.h supply. A vector is PARTS parts of 16 bytes, and operations that move data keep within a part. */
#ifndef KERNELS_VECTOR_TYPES_H
#define KERNELS_VECTOR_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "kernels/inline.h"

#if defined(__AVX512BW__)
#define PICKS_ACROSS /* bytes can also move between parts */
enum { PARTS = 4 };
#elif defined(__AVX2__)
enum { PARTS = 2 };
#else
enum { PARTS = 1 };
#endif
enum { VECTOR_BYTES = 16 * PARTS, LANES = 4 * PARTS };

typedef uint8_t u8v __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t i16v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t i32v __attribute__((vector_size(VECTOR_BYTES)));
typedef float f32v __attribute__((vector_size(VECTOR_BYTES)));

/* Added to an index in a 32-bit lane, these make a shuffle widen one byte to 32 bits, or two to 16 bits each. */
#define PICK_ONE ((int32_t)0x80808000)
#define PICK_TWO ((int32_t)0x80008000)

/* No load or store needs alignment. */
SPECIALISED u8v load(const void *from)
{
    u8v value;
    memcpy(&value, from, sizeof value);
    return value;
}

SPECIALISED void store(void *to, u8v value)
{
    memcpy(to, &value, sizeof value);
}

/* Starts to bring a line into the cache. The address may be outside the image. */
SPECIALISED void fetch_ahead(const void *base, ptrdiff_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)base + offset)); // NOLINT(performance-no-int-to-ptr)
}

SPECIALISED i32v repeat(int32_t value)
{
    return (i32v){0} + value;
}

/* 0, 1, 2 and so on. */
SPECIALISED i32v lane_numbers(void)
{
    return (i32v)load((const int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

SPECIALISED f32v to_float(i32v value)
{
    return __builtin_convertvector(value, f32v);
}

SPECIALISED i32v to_int(f32v value)
{
    return __builtin_convertvector(value, i32v);
}

#endif
