#ifndef KERNELS_VECTOR_RESIZE_H
#define KERNELS_VECTOR_RESIZE_H

#include "core/memory.h"
#include "kernels/resize.h"
#include "kernels/vector/pixels.h"

static void pick_row_vector(const row_filter *filter, const uint8_t *row, uint8_t *out)
{
    const filter_windows windows = filter->windows;
    const size_t lanes = windows.lanes, count = (size_t)filter->width * filter->channels;
    size_t done = 0;
    for (size_t w = 0; lanes && done + (PARTS - 1) * lanes + WINDOW_BYTES <= count; w += PARTS, done += PARTS * lanes)
        store_spaced(out + done, lanes,
                     shuffle(load_at(row, windows.offsets + w, 1), load(windows.shuffles + w * WINDOW_BYTES)));
    pick_row_from(filter, row, out, done / filter->channels);
}

/* Within each part, closes the gap between the first `size` bytes of its two halves. */
static u8v closing_shuffle(int size)
{
    const u8v index = EACH_PART(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return index + ((u8v)(index >= (uint8_t)size) & (uint8_t)(8 - size));
}

/* Adds up the taps of a vector of windows, from `window` on, in both rows. */
SPECIALISED void sum_windows(const row_filter *filter, const uint8_t *const rows[2], size_t window, size_t pairs,
                             i32v sums[2])
{
    const int32_t *offsets = filter->windows.offsets + window;
    const int16_t *weights =
        filter->windows.weights + (window / WINDOW_GROUP * pairs * WINDOW_GROUP + window % WINDOW_GROUP) * 8;
    const u8v picks = load(filter->windows.shuffles + window * WINDOW_BYTES);
    const int pair_bytes = 2 * filter->channels;
    sums[0] = sums[1] = repeat(filter->bias);
#ifdef PICKS_ACROSS
    /* Mostly two vectors of a row hold every tap. Lanes that are not in use have weights of 0. */
    const int start = MIN(offsets[0], filter->source_width * filter->channels - 2 * VECTOR_BYTES);
    const i32v within = spread_over_parts(offsets) - start;
    if (start >= 0 && !any(within | (2 * VECTOR_BYTES - WINDOW_BYTES - (int)(pairs - 1) * pair_bytes - within))) {
        const u8v bytes[2][2] = {{load(rows[0] + start), load(rows[0] + start + VECTOR_BYTES)},
                                 {load(rows[1] + start), load(rows[1] + start + VECTOR_BYTES)}};
        u8v indexes = picks + (u8v)(within | within << 16);
        for (size_t pair = 0; pair < pairs; pair++, weights += WINDOW_GROUP * 8, indexes += (uint8_t)pair_bytes)
            UNROLL (r, 2)
                sums[r] += multiply_pairs((i16v)pick_across(bytes[r][0], bytes[r][1], indexes, 2), (i16v)load(weights));
        return;
    }
#endif
    for (size_t pair = 0; pair < pairs; pair++, weights += WINDOW_GROUP * 8)
        UNROLL (r, 2)
            sums[r] += multiply_pairs((i16v)shuffle(load_at(rows[r] + pair * pair_bytes, offsets, 1), picks),
                                      (i16v)load(weights));
}

SPECIALISED void filter_rows(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2],
                             size_t ahead, size_t pairs, size_t lanes)
{
    const row_filter own = *filter; /* which the stores cannot change */
    const i32v shift = repeat(own.shift);
    const u8v closing = closing_shuffle(2 * lanes);
    const uint8_t *const row[2] = {rows[0], rows[1]};
    int16_t *const out[2] = {sums[0], sums[1]};

    for (size_t w = 0; w < (size_t)own.windows.count; w += 2 * PARTS) {
        UNROLL (r, 2)
            UNROLL (half, 2)
                fetch_ahead(row[r] + own.windows.offsets[w + half * PARTS], ahead);
        i32v sum[2][2];
        UNROLL (half, 2)
            sum_windows(&own, row, w + half * PARTS, pairs, sum[half]);
        UNROLL (r, 2) {
            const u8v narrowed = in_order((u8v)narrow_to_16(sum[0][r] >> shift, sum[1][r] >> shift));
            if (lanes == 4)
                store(out[r] + w * lanes, narrowed);
            else
                store_spaced(out[r] + w * lanes, 2 * lanes * sizeof(int16_t), shuffle(narrowed, closing));
        }
    }
}

static void filter_rows_vector(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2],
                               size_t ahead)
{
    const int lanes = filter->windows.lanes, pairs = filter->taps / 2;
    if (lanes == 0)
        filter_rows_scalar(filter, rows, sums, ahead);
    else if (lanes == 4 && pairs == 1)
        filter_rows(filter, rows, sums, ahead, 1, 4);
    else if (lanes == 4 && pairs == 2)
        filter_rows(filter, rows, sums, ahead, 2, 4);
    else if (lanes == 4 && pairs == 3)
        filter_rows(filter, rows, sums, ahead, 3, 4);
    else if (lanes == 2 && pairs == 1)
        filter_rows(filter, rows, sums, ahead, 1, 2);
    else if (lanes == 3 && pairs == 1)
        filter_rows(filter, rows, sums, ahead, 1, 3);
    else
        filter_rows(filter, rows, sums, ahead, pairs, lanes);
}

/* The blends' last step overlaps the one before. */
SPECIALISED void blend_taps(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *restrict out,
                            int count)
{
    for (int next = 0; next < count; next += VECTOR_BYTES) {
        const int i = MIN(next, count - VECTOR_BYTES);
        i16v words[2];
        UNROLL (half, 2) {
            i32v low = repeat(1 << (BLEND_SHIFT - 1)), high = low;
            _Pragma("GCC unroll 2") for (int t = 0; t < taps; t += 2)
            {
                const u8v upper = load(sums[t] + i + half * 2 * LANES),
                          lower = load(sums[t + 1] + i + half * 2 * LANES);
                low += multiply_pairs((i16v)ZIP_LOW(16, upper, lower), (i16v)load_word(weights + t));
                high += multiply_pairs((i16v)ZIP_HIGH(16, upper, lower), (i16v)load_word(weights + t));
            }
            words[half] = narrow_to_16(low >> BLEND_SHIFT, high >> BLEND_SHIFT);
        }
        store(out + i, in_order(narrow_to_8(words[0], words[1])));
    }
}

static void blend_taps_vector(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    if (count < VECTOR_BYTES)
        blend_taps_scalar(sums, weights, taps, out, count);
    else if (taps == 4)
        blend_taps(sums, weights, 4, out, count);
    else
        blend_taps(sums, weights, taps, out, count);
}

static void blend_linear_vector(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    if (count < VECTOR_BYTES) {
        blend_linear_scalar(sums, weights, taps, out, count);
        return;
    }
    const int16_t *upper = sums[0], *lower = sums[1];
    const i16v upper_weight = (i16v){0} + weights[0], lower_weight = (i16v){0} + weights[1];
    for (int next = 0; next < count; next += VECTOR_BYTES) {
        const int i = MIN(next, count - VECTOR_BYTES);
        i16v words[2];
        UNROLL (half, 2)
            words[half] = quarter(multiply_high((i16v)load(upper + i + half * 2 * LANES), upper_weight) +
                                  multiply_high((i16v)load(lower + i + half * 2 * LANES), lower_weight));
        store(out + i, in_order(narrow_to_8(words[0], words[1])));
    }
}

SPECIALISED void halve_rows(const uint8_t *upper, const uint8_t *lower, size_t channels, size_t count, uint8_t *out)
{
    /* A part of each row gives `size` samples, once the two that make each are side by side. */
    static const uint8_t pairing[4][16] = {
        {0},
        {0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15},
        {0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11},
        {0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15},
    };
    const size_t size = channels == 3 ? 6 : 8;
    const u8v picks = load_each(pairing[channels - 1]), closing = closing_shuffle(size);
    size_t done = 0;
    for (; done + 2 * (PARTS - 1) * size + 16 <= count * channels; done += 2 * PARTS * size) {
        i16v means[2];
        UNROLL (half, 2) {
            const size_t at = 2 * (done + half * size);
            const u8v a = load_spaced(upper + at, 4 * size), b = load_spaced(lower + at, 4 * size);
            means[half] = quarter(channels == 1 ? add_pairs(a) + add_pairs(b)
                                                : add_pairs(shuffle(a, picks)) + add_pairs(shuffle(b, picks)));
        }
        const u8v bytes = narrow_to_8(means[0], means[1]);
        if (size == 8)
            store(out + done, bytes);
        else
            store_spaced(out + done, 2 * size, shuffle(bytes, closing));
    }
    halve_rows_scalar(upper + 2 * done, lower + 2 * done, channels, count - done / channels, out + done);
}

static void halve_rows_vector(const uint8_t *upper, const uint8_t *lower, int channels, int count, uint8_t *out)
{
    if (channels == 1)
        halve_rows(upper, lower, 1, count, out);
    else if (channels == 3)
        halve_rows(upper, lower, 3, count, out);
    else
        halve_rows(upper, lower, channels, count, out);
}

#endif
