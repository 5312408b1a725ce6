/* This processor's vector operations, and steps on vectors that have a pixel in each 32-bit lane. */
#ifndef KERNELS_VECTOR_PIXELS_H
#define KERNELS_VECTOR_PIXELS_H

#if defined(__AVX512BW__)
#include "kernels/vector/avx512.h"
#elif defined(__AVX2__)
#include "kernels/vector/avx2.h"
#else
#include "kernels/vector/neon.h"
#endif

/* Where each lane starts within its part. */
SPECIALISED i32v lane_starts(void)
{
    return (lane_numbers() & 3) * 4;
}

SPECIALISED i32v pick_one(u8v bytes, i32v index)
{
    return (i32v)shuffle(bytes, (u8v)(index + PICK_ONE));
}

/* Saturates four channels to bytes, and puts each pixel's in its lane. */
SPECIALISED u8v join_channels(const i32v values[4])
{
    const u8v bytes = narrow_to_8(narrow_to_16(values[0], values[1]), narrow_to_16(values[2], values[3]));
    return shuffle(bytes, EACH_PART(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
}

/* Stores the first 1, 3 or 4 bytes of each lane. */
SPECIALISED void store_pixels(uint8_t *out, u8v pixels, int channels)
{
    const u8v ones = (u8v)repeat(0x0C080400), threes = EACH_PART(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    if (channels == 4)
        store(out, pixels);
    else
        store_starts(out, shuffle(pixels, channels == 1 ? ones : threes), 4 * channels);
}

#endif
