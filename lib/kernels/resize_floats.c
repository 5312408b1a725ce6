#include "kernels/resize_floats.h"

void filter_floats_scalar(const float_filter *filter, const float *row, float *out, int x)
{
    const ptrdiff_t channels = filter->channels, width = filter->width;
    for (; x < width; x++) {
        for (ptrdiff_t c = 0; c < channels; c++) {
            const float *tap = row + filter->first[x] * channels + c, *weight = filter->weights + x;
            float sum = 0;
            for (int t = 0; t < filter->taps; t += 2, tap += 2 * channels, weight += 2 * width)
                sum += tap[0] * weight[0] + tap[channels] * weight[width];
            out[x * channels + c] = sum;
        }
    }
}

void blend_floats_scalar(const float *const *rows, const float *weights, int taps, float *out, size_t first,
                         size_t count)
{
    for (size_t i = first; i < count; i++) {
        float sum = 0;
        for (int t = 0; t < taps; t += 2)
            sum += rows[t][i] * weights[t] + rows[t + 1][i] * weights[t + 1];
        out[i] = sum;
    }
}
