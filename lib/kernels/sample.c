#include "kernels/sample.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/inline.h"

projected_row project_row(const double matrix[9], int y)
{
    projected_row row;
    for (int i = 0; i < 3; i++) {
        row.start[i] = (float)(matrix[3 * i + 1] * y + matrix[3 * i + 2]);
        row.step[i] = (float)matrix[3 * i];
    }
    return row;
}

void project_scalar(const projected_row *row, int first, int count, float *x, float *y)
{
    for (int i = 0; i < count; i++) {
        const float at = (float)(first + i), depth = at * row->step[2] + row->start[2];
        x[i] = (at * row->step[0] + row->start[0]) / depth;
        y[i] = (at * row->step[1] + row->start[1]) / depth;
    }
}

/* NaN becomes `low`. */
static float held(float value, float low, float high)
{
    return value > low ? MIN(value, high) : low;
}

void confine_scalar(float *x, float *y, int count, float right, float bottom, uint8_t *moved)
{
    for (int i = 0; i < count; i++) {
        const float inside_x = held(x[i], 0, right), inside_y = held(y[i], 0, bottom);
        moved[i] = inside_x != x[i] || inside_y != y[i];
        x[i] = inside_x;
        y[i] = inside_y;
    }
}

static int64_t modulo(int64_t value, int64_t period)
{
    const int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

/* The index inside 0 to length - 1 that stands for this one, or -1 for the fill. */
static int border_index(int index, int length, border_mode border)
{
    if (index >= 0 && index < length)
        return index;
    if (border == BORDER_CONSTANT)
        return -1;
    if (border == BORDER_REPLICATE || length == 1)
        return CLAMP(index, 0, length - 1);
    if (border == BORDER_WRAP)
        return (int)modulo(index, length);
    const int skipped = border == BORDER_REFLECT_101;
    const int64_t period = 2 * ((int64_t)length - skipped), at = modulo(index, period);
    return (int)(at < length ? at : period - at - 1 + skipped);
}

SPECIALISED void fetch(const sampler *source, int left, int top, uint8_t *patch, size_t patch_stride, size_t pixel_size)
{
    const int taps = source->taps;
    int columns[4];
    for (int i = 0; i < taps; i++)
        columns[i] = border_index(left + i, source->width, source->border);
    for (int j = 0; j < taps; j++) {
        const int y = border_index(top + j, source->height, source->border);
        for (int i = 0; i < taps; i++) {
            uint8_t *tap = patch + j * patch_stride + i * pixel_size;
            if (y < 0 || columns[i] < 0)
                memcpy(tap, source->fill, pixel_size);
            else if (source->yuv)
                yuv_row_scalar(&YUV_MNN, source->yuv, columns[i], y, 1, tap);
            else
                memcpy(tap, source->pixels + y * source->stride + columns[i] * pixel_size, pixel_size);
        }
    }
}

void sample_fetch(const sampler *source, int left, int top, uint8_t *patch, size_t patch_stride)
{
    const size_t pixel_size = source->channels * (source->is_float ? sizeof(float) : 1);
    if (pixel_size == 1)
        fetch(source, left, top, patch, patch_stride, 1);
    else if (pixel_size == 3)
        fetch(source, left, top, patch, patch_stride, 3);
    else
        fetch(source, left, top, patch, patch_stride, pixel_size);
}

static float round_tie(float value, bool ties_up)
{
    return ties_up ? floorf(value + 0.5F) : rintf(value);
}

/* Returns the first tap's index. With two taps, only the second's weight is set. */
static int locate(const sampler *source, float position, int length, float weights[4])
{
    const float high = sampler_clamps(source) ? (float)(length - 1) : POSITION_LIMIT;
    position = held(position, sampler_clamps(source) ? 0 : -POSITION_LIMIT, high);
    if (source->taps == 1)
        return (int)round_tie(position, source->ties_up);
    const float whole = MIN(floorf(position), high - 1);
    if (source->taps == 2) {
        weights[1] = position - whole;
        return (int)whole;
    }
    CUBIC_WEIGHTS(position - whole, source->cubic_a, weights);
    return (int)whole - 1;
}

static float interpolate(const float *values, const float *weights, int taps)
{
    return taps == 1 ? values[0] : taps == 2 ? LINEAR_BLEND(values, weights) : CUBIC_BLEND(values, weights);
}

void sample_scalar(const sampler *source, const float *x, const float *y, int count, void *out)
{
    const int taps = source->taps, channels = source->channels;
    for (size_t i = 0; i < (size_t)count; i++) {
        float across[4] = {0}, down[4] = {0}, patch[4][4 * 4];
        const int left = locate(source, x[i], source->width, across), top = locate(source, y[i], source->height, down);
        sample_fetch(source, left, top, (uint8_t *)patch, sizeof patch[0]);
        for (int c = 0; c < channels; c++) {
            float row[4] = {0}, column[4] = {0};
            for (int j = 0; j < taps; j++) {
                for (int k = 0; k < taps; k++)
                    row[k] = source->is_float ? patch[j][k * channels + c] : ((uint8_t *)patch[j])[k * channels + c];
                column[j] = interpolate(row, across, taps);
            }
            const float value = interpolate(column, down, taps);
            if (source->is_float)
                ((float *)out)[i * channels + c] = value;
            else
                ((uint8_t *)out)[i * channels + c] = (uint8_t)round_tie(CLAMP(value, 0, 255), source->ties_up);
        }
    }
}
