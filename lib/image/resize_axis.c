#include "image/resize_axis.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "kernels/sample.h"

enum { LINEAR_ONE = 1 << 11, TAPS_ONE = 1 << 14 };

/* The area filter ignores a smaller part of a pixel than this, so that rounding errors add no taps. */
#define SLIVER 1e-3

/* Inline forms of floor() and rint(), which are calls on plain x86-64. */
static int floor_int(double value)
{
    const int whole = (int)value;
    return whole - (whole > value);
}

static int round_even(float value)
{
    const float no_fraction = 0x1.8p23F;
    return (int)((value + no_fraction) - no_fraction);
}

typedef struct interval {
    double from, to;
    int first, count;
} interval;

static interval area_interval(const resize_axis *axis, int index, double step)
{
    interval part = {.from = MIN(index * step, axis->source_length - 2 * SLIVER)};
    part.to = MIN(part.from + step, axis->source_length);
    part.first = floor_int(part.from + SLIVER);
    part.count = MAX(1, floor_int(part.to - SLIVER) + 1 - part.first);
    return part;
}

/* `from` and `to` are the triangle's feet, which may lie beyond the ends. */
static interval triangle_interval(const resize_axis *axis, int index, double step)
{
    const double centre = MIN((index + 0.5) * step, axis->source_length), reach = MAX(step, 1);
    interval part = {centre - reach, centre + reach};
    part.first = floor_int(MAX(part.from + 0.5, 0));
    part.count = floor_int(MIN(part.to + 0.5, axis->source_length)) - part.first;
    return part;
}

static int count_taps(const resize_axis *axis, double step)
{
    if (axis->rule != AXIS_AREA && axis->rule != AXIS_TRIANGLE)
        return axis->rule == AXIS_NEAREST ? 1 : axis->rule == AXIS_CUBIC ? 4 : 2;
    int taps = 1;
    for (int i = 0; i < axis->length; i++) {
        const int count = (axis->rule == AXIS_AREA ? area_interval : triangle_interval)(axis, i, step).count;
        taps = MAX(taps, count);
    }
    return taps + taps % 2;
}

static int area_taps(const resize_axis *axis, int index, double step, float *weights)
{
    const interval part = area_interval(axis, index, step);
    const double from = MAX(part.from, part.first), to = MIN(part.to, part.first + part.count), share = 1 / (to - from);
    for (int t = 0; t < part.count; t++)
        weights[t] = (float)((MIN(to, part.first + t + 1) - MAX(from, part.first + t)) * share);
    return part.first;
}

static int triangle_taps(const resize_axis *axis, int index, double step, float *weights)
{
    const interval part = triangle_interval(axis, index, step);
    double total = 0;
    for (int t = 0; t < part.count; t++) {
        const double centre = part.first + t + 0.5;
        weights[t] = (float)MIN(centre - part.from, part.to - centre);
        total += weights[t];
    }
    for (int t = 0; t < part.count; t++)
        weights[t] = (float)(weights[t] / total);
    return part.first;
}

/* Sets an output's weights and returns its first tap. */
static int place_taps(const resize_axis *axis, int index, double factor, double step, float *weights)
{
    if (axis->rule == AXIS_AREA)
        return area_taps(axis, index, step, weights);
    if (axis->rule == AXIS_TRIANGLE)
        return triangle_taps(axis, index, step, weights);
    int first = floor_int(MIN(index * step, axis->source_length - 1));
    if (axis->rule == AXIS_NEAREST)
        return first;
    float t;
    if (axis->rule == AXIS_AREA_GROWING) {
        t = (float)((index + 1) - (first + 1) * factor);
        t = t <= 0 ? 0 : t - floor_int(t);
    } else {
        const float position = (float)((index + 0.5) * step - 0.5);
        first = floor_int(position);
        t = position - first;
    }
    if (axis->rule == AXIS_CUBIC) {
        CUBIC_WEIGHTS(t, OPENCV_CUBIC, weights);
        return first - 1;
    }
    weights[0] = 1 - t;
    weights[1] = t;
    return first;
}

bool resize_axis_init(resize_axis *axis, axis_rule rule, int source_length, int length, double factor)
{
    const double step = 1 / factor;
    *axis = (resize_axis){rule, source_length, length};
    axis->taps = count_taps(axis, step);
    axis->first = alloc_array(length, sizeof *axis->first);
    axis->weights = alloc_zeroed(length, axis->taps * sizeof *axis->weights);
    if (!axis->first || !axis->weights)
        return false;
    for (int i = 0; i < length; i++)
        axis->first[i] = place_taps(axis, i, factor, step, axis->weights + (size_t)i * axis->taps);
    return true;
}

void resize_axis_free(resize_axis *axis)
{
    free(axis->first);
    free(axis->weights);
}

void resize_axis_fixed(const resize_axis *axis, int index, int16_t *weights)
{
    const float *exact = axis->weights + (size_t)index * axis->taps;
    if (axis_is_linear(axis->rule)) {
        weights[0] = round_even(exact[0] * LINEAR_ONE);
        weights[1] = round_even(exact[1] * LINEAR_ONE);
        return;
    }
    /* Rounding the running total makes the weights add up to one, so that flat areas stay flat. */
    double total = 0;
    for (int t = 0, given = 0; t < axis->taps; t++) {
        total += exact[t];
        weights[t] = round_even((float)total * TAPS_ONE) - given;
        given += weights[t];
    }
}

/* Moves the taps inside the row, where each one beyond an end adds its weight to that end. */
static void fold_taps(const resize_axis *axis, row_filter *filter, int16_t *unfolded)
{
    const int last = axis->source_length - 1;
    for (int x = 0; x < axis->length; x++) {
        const int first = axis->first[x];
        int16_t *weights = filter->weights + (size_t)x * filter->taps;
        if (first == filter->first[x] && filter->taps == axis->taps) {
            resize_axis_fixed(axis, x, weights);
            continue;
        }
        resize_axis_fixed(axis, x, unfolded);
        for (int t = 0; t < axis->taps; t++)
            weights[CLAMP(first + t, 0, last) - filter->first[x]] += unfolded[t];
    }
}

bool resize_axis_row_filter(const resize_axis *axis, int pixel_size, row_filter *filter)
{
    *filter = (row_filter){axis->length, axis->source_length, pixel_size, MIN(axis->taps, axis->source_length)};
    filter->shift = axis_is_linear(axis->rule) ? 4 : 8;
    const bool truncates = axis_is_linear(axis->rule) || axis->rule == AXIS_TRIANGLE; /* the latter rounds later */
    filter->bias = truncates ? 0 : 1 << (filter->shift - 1);
    filter->first = alloc_array(axis->length, sizeof *filter->first);
    if (!filter->first)
        return false;
    for (int x = 0; x < axis->length; x++)
        filter->first[x] = CLAMP(axis->first[x], 0, axis->source_length - filter->taps);
    if (axis->rule != AXIS_NEAREST) {
        int16_t *unfolded = alloc_array(axis->taps, sizeof *unfolded);
        filter->weights = unfolded ? alloc_zeroed(axis->length, filter->taps * sizeof *filter->weights) : NULL;
        if (filter->weights)
            fold_taps(axis, filter, unfolded);
        free(unfolded);
        if (!filter->weights)
            return false;
    }
    return row_filter_add_windows(filter);
}
