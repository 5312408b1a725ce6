#ifndef KERNELS_VECTOR_COLOR_H
#define KERNELS_VECTOR_COLOR_H

#include "core/memory.h"
#include "kernels/color.h"
#include "kernels/vector/pixels.h"

static void to_grey_vector(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out)
{
    const size_t size = channels;
    const i32v starts = (lane_numbers() & 3) * channels;
    const u8v first_two = (u8v)(starts + ((starts + 1) << 16) + PICK_TWO);
    const i16v first_weights = (i16v)load_word(rule->weights), third_weight = (i16v)repeat(rule->weights[2]);
    const int bias = rule->bias;
    size_t x = 0;
    for (; (x + VECTOR_BYTES - 4) * size + 16 <= count * size; x += VECTOR_BYTES) {
        i32v sums[4];
        UNROLL (k, 4) {
            const u8v bytes = load_spaced(pixels + (x + 4 * k) * size, 16 * size);
            sums[k] = (multiply_pairs((i16v)shuffle(bytes, first_two), first_weights) +
                       multiply_pairs((i16v)pick_one(bytes, starts + 2), third_weight) + bias) >>
                      GREY_SHIFT;
        }
        store(out + x, narrow_to_8(narrow_to_16(sums[0], sums[1]), narrow_to_16(sums[2], sums[3])));
    }
    to_grey_scalar(rule, pixels + x * size, channels, count - x, out + x);
}

static void reorder_vector(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out,
                           int out_channels)
{
    const size_t step = 16 / MAX(channels, out_channels), narrower = MIN(channels, out_channels);
    uint8_t indexes[16] = {0}, opaque[16] = {0};
    for (size_t pixel = 0, i = 0; pixel < step; pixel++) {
        for (int c = 0; c < out_channels; c++, i++) {
            indexes[i] = pixel * channels + MAX(from[c], 0);
            opaque[i] = from[c] == CHANNEL_OPAQUE ? 255 : 0;
        }
    }
    const u8v picks = load_each(indexes), alpha = load_each(opaque);
    size_t x = 0;
    for (; (x + (PARTS - 1) * step) * narrower + 16 <= count * narrower; x += PARTS * step) {
        const u8v bytes = load_spaced(pixels + x * channels, step * channels);
        store_spaced(out + x * out_channels, step * out_channels, shuffle(bytes, picks) | alpha);
    }
    reorder_scalar(from, pixels + x * channels, channels, count - x, out + x * out_channels, out_channels);
}

static void yuv_row_vector(const yuv_rule *rule, const yuv_planes *frame, int x, int y, int count, uint8_t *rgb)
{
    const yuv_rule r = *rule;
    const yuv_planes planes = *frame;
    const i32v chroma_picks = (lane_numbers() >> 1) * planes.chroma_step;
    if (x % 2 && count > 0) {
        yuv_row_scalar(rule, frame, x++, y, 1, rgb);
        rgb += 3;
        count--;
    }
    /* A load of 16 bytes of chroma may cover 32 pixels. */
    for (; count >= 32; x += LANES, count -= LANES, rgb += 3 * LANES) {
        const size_t chroma = y / 2 * planes.chroma_stride + (size_t)(x / 2) * planes.chroma_step;
        const i32v level = pick_one(load_each(planes.y + y * planes.y_stride + x), lane_numbers()) - r.black;
        const i32v luma = (level & (level > 0)) * r.luma + r.bias;
        const i32v u = pick_one(load_each(planes.u + chroma), chroma_picks) - 128;
        const i32v v = pick_one(load_each(planes.v + chroma), chroma_picks) - 128;
        const i32v values[4] = {(luma + v * r.red_v) >> r.shift, (luma + u * r.green_u + v * r.green_v) >> r.shift,
                                (luma + u * r.blue_u) >> r.shift};
        store_pixels(rgb, join_channels(values), 3);
    }
    yuv_row_scalar(rule, frame, x, y, count, rgb);
}

#endif
