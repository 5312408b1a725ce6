/* Resizing floats. Blending along a row costs most, so it is done on whichever side has fewer rows. */
#include "image/resize_float.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/image.h"

/* One call's work. */
typedef struct float_strip {
    const resize_axis *across, *down;
    const image_kernels *kernels;
    float_filter filter;
    float *row;             /* as wide as the source, with margins */
    const float **tap_rows; /* one for each tap down */
} float_strip;

/* Pixels of room at each end of a row, for the taps that reach beyond it. */
static ptrdiff_t margin_of(const resize_axis *across)
{
    return across->taps + FLOATS_SLACK;
}

/* `source` has the rows from `source_top` on, or is a ring of them. */
static void blend_down(const float_strip *work, int y, raster source, int source_top, float *sums)
{
    const resize_axis *down = work->down;
    for (int t = 0; t < down->taps; t++)
        work->tap_rows[t] = raster_row(source, (resize_axis_tap(down, y, t) - source_top) % source.height);
    work->kernels->blend_floats(work->tap_rows, down->weights + (size_t)y * down->taps, down->taps, sums, 0,
                                (size_t)source.width * source.channels);
}

static void resize_row(const float_strip *work, float *out)
{
    const ptrdiff_t channels = work->filter.channels;
    float *row = work->row, *end = row + work->across->source_length * channels;
    for (ptrdiff_t i = 0; i < margin_of(work->across) * channels; i++) {
        row[-1 - i] = row[channels - 1 - i];
        end[i] = end[i - channels];
    }
    work->kernels->filter_floats(&work->filter, row, out, 0);
}

/* Row y of the source, once resized, is row y % ring.height of the ring. */
static void across_then_down(const float_strip *work, raster source, int source_top, raster target, int target_top,
                             raster ring)
{
    const resize_axis *down = work->down;
    for (int y = target_top, next = 0; y < target_top + target.height; y++) {
        for (next = MAX(next, resize_axis_tap(down, y, 0)); next <= resize_axis_tap(down, y, down->taps - 1); next++) {
            memcpy(work->row, raster_row(source, next - source_top), raster_pixel_size(source) * source.width);
            resize_row(work, raster_row(ring, next % ring.height));
        }
        blend_down(work, y, ring, 0, raster_row(target, y - target_top));
    }
}

static void down_then_across(const float_strip *work, raster source, int source_top, raster target, int target_top)
{
    for (int y = 0; y < target.height; y++) {
        blend_down(work, target_top + y, source, source_top, work->row);
        resize_row(work, raster_row(target, y));
    }
}

static float *weights_by_tap(const resize_axis *axis)
{
    float *weights = alloc_array(axis->length, axis->taps * sizeof *weights);
    for (size_t t = 0; weights && t < (size_t)axis->taps; t++)
        for (size_t x = 0; x < (size_t)axis->length; x++)
            weights[t * axis->length + x] = axis->weights[x * axis->taps + t];
    return weights;
}

bool resize_float_rows(const resize_axis *across, const resize_axis *down, raster source, int source_top, raster target,
                       int target_top)
{
    const bool grows = down->length > down->source_length;
    raster ring = raster_packed(NULL, target.width, grows ? down->taps : 0, target.channels, OCRPREP_FLOAT32);
    ring.data = alloc_array(ring.height, ring.stride);
    float *padded = alloc_zeroed(source.width + 2 * margin_of(across), raster_pixel_size(source));
    float *weights = weights_by_tap(across);
    const float **tap_rows = alloc_array(down->taps, sizeof(const float *));
    const bool allocated = ring.data && padded && weights && tap_rows;
    if (allocated) {
        const float_filter filter = {across->length, source.channels, across->taps, across->first, weights};
        const float_strip work = {
            across, down, image_kernels_in_use(), filter, padded + margin_of(across) * source.channels, tap_rows};
        if (grows)
            across_then_down(&work, source, source_top, target, target_top, ring);
        else
            down_then_across(&work, source, source_top, target, target_top);
    }
    free(tap_rows);
    free(weights);
    free(padded);
    free(ring.data);
    return allocated;
}
