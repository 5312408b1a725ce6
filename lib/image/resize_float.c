/* Resizing floats. Blending along a row costs most, so it is done on whichever side has fewer rows. Memory sets the
 * pace, so four floats at a time, which every processor can do, is enough. */
#include "image/resize_float.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/inline.h"

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

/* Adds two weighted rows to `sums`, or for the first pair sets it. */
SPECIALISED void add_rows(const float *upper, const float *lower, const float weights[2], bool first, float *sums,
                          size_t count)
{
    const float a = weights[0], b = weights[1];
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        four pair = *(const four *)(upper + i) * a + *(const four *)(lower + i) * b;
        if (!first)
            pair += *(four *)(sums + i);
        *(four *)(sums + i) = pair;
    }
    for (; i < count; i++) {
        const float pair = upper[i] * a + lower[i] * b;
        sums[i] = first ? pair : sums[i] + pair;
    }
}

/* `source` has the rows from `source_top` on, or is a ring of them. */
static void blend_down(const resize_axis *down, int y, raster source, int source_top, float *sums)
{
    const size_t count = (size_t)source.width * source.channels;
    const float *weights = down->weights + (size_t)y * down->taps;
    for (int t = 0; t < down->taps; t += 2) {
        const float *upper = raster_row(source, (resize_axis_tap(down, y, t) - source_top) % source.height);
        const float *lower = raster_row(source, (resize_axis_tap(down, y, t + 1) - source_top) % source.height);
        if (t == 0)
            add_rows(upper, lower, weights, true, sums, count);
        else
            add_rows(upper, lower, weights + t, false, sums, count);
    }
}

/* Reads up to two floats past the last tap. */
SPECIALISED void blend_across(const resize_axis *across, const float *row, int taps, ptrdiff_t channels,
                              float *restrict out)
{
    const float *weights = across->weights;
    for (int x = 0; x < across->length; x++, weights += taps, out += channels) {
        const float *pixel = row + across->first[x] * channels;
        if (channels == 1) {
            float sum = pixel[0] * weights[0] + pixel[1] * weights[1];
            for (int t = 2; t < taps; t += 2)
                sum += pixel[t] * weights[t] + pixel[t + 1] * weights[t + 1];
            *out = sum;
            continue;
        }
        four sum = {0};
        for (int t = 0; t < taps; t += 2, pixel += 2 * channels)
            sum += *(const four *)pixel * weights[t] + *(const four *)(pixel + channels) * weights[t + 1];
        memcpy(out, &sum, channels * sizeof(float));
    }
}

SPECIALISED void blend_across_channels(const resize_axis *across, const float *row, int taps, int channels, float *out)
{
    if (channels == 1)
        blend_across(across, row, taps, 1, out);
    else if (channels == 3)
        blend_across(across, row, taps, 3, out);
    else
        blend_across(across, row, taps, channels, out);
}

/* Pixels of room at each end of a row, for the taps that reach beyond it. */
static ptrdiff_t margin_of(const resize_axis *across)
{
    return across->taps + 2;
}

static void resize_row(const resize_axis *across, float *row, ptrdiff_t channels, float *out)
{
    float *end = row + across->source_length * channels;
    for (ptrdiff_t i = 0; i < margin_of(across) * channels; i++) {
        row[-1 - i] = row[channels - 1 - i];
        end[i] = end[i - channels];
    }
    if (across->taps == 2)
        blend_across_channels(across, row, 2, channels, out);
    else if (across->taps == 4)
        blend_across_channels(across, row, 4, channels, out);
    else
        blend_across_channels(across, row, across->taps, channels, out);
}

/* Row y of the source, once resized, is row y % ring.height of the ring. */
static void across_then_down(const resize_axis *across, const resize_axis *down, raster source, int source_top,
                             raster target, int target_top, float *row, raster ring)
{
    for (int y = target_top, next = 0; y < target_top + target.height; y++) {
        for (next = MAX(next, resize_axis_tap(down, y, 0)); next <= resize_axis_tap(down, y, down->taps - 1); next++) {
            memcpy(row, raster_row(source, next - source_top), raster_pixel_size(source) * source.width);
            resize_row(across, row, source.channels, raster_row(ring, next % ring.height));
        }
        blend_down(down, y, ring, 0, raster_row(target, y - target_top));
    }
}

bool resize_float_rows(const resize_axis *across, const resize_axis *down, raster source, int source_top, raster target,
                       int target_top)
{
    const bool grows = down->length > down->source_length;
    raster ring = raster_packed(NULL, target.width, grows ? down->taps : 0, target.channels, OCRPREP_FLOAT32);
    ring.data = alloc_array(ring.height, ring.stride);
    float *padded = ring.data ? alloc_zeroed(source.width + 2 * margin_of(across), raster_pixel_size(source)) : NULL;
    if (!padded) {
        free(ring.data);
        return false;
    }
    float *row = padded + margin_of(across) * source.channels;
    if (grows)
        across_then_down(across, down, source, source_top, target, target_top, row, ring);
    for (int y = 0; !grows && y < target.height; y++) {
        blend_down(down, target_top + y, source, source_top, row);
        resize_row(across, row, source.channels, raster_row(target, y));
    }
    free(padded);
    free(ring.data);
    return true;
}
