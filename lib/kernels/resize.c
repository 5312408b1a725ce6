#include "kernels/resize.h"

#include "core/memory.h"

void pick_row_from(const row_filter *filter, const uint8_t *row, uint8_t *out, int x)
{
    const size_t channels = filter->channels;
    for (; x < filter->width; x++)
        for (size_t c = 0; c < channels; c++)
            out[x * channels + c] = row[filter->first[x] * channels + c];
}

void pick_row_scalar(const row_filter *filter, const uint8_t *row, uint8_t *out)
{
    pick_row_from(filter, row, out, 0);
}

static void filter_row(const row_filter *filter, const uint8_t *row, int16_t *sums)
{
    const size_t channels = filter->channels, taps = filter->taps;
    for (int x = 0; x < filter->width; x++) {
        const uint8_t *pixels = row + filter->first[x] * channels;
        const int16_t *weights = filter->weights + x * taps;
        for (size_t c = 0; c < channels; c++) {
            int sum = filter->bias;
            for (size_t t = 0; t < taps; t++)
                sum += weights[t] * pixels[t * channels + c];
            *sums++ = (int16_t)(sum >> filter->shift);
        }
    }
}

void filter_rows_scalar(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2], size_t ahead)
{
    (void)ahead;
    filter_row(filter, rows[0], sums[0]);
    filter_row(filter, rows[1], sums[1]);
}

void blend_taps_scalar(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    for (int i = 0; i < count; i++) {
        int sum = 1 << (BLEND_SHIFT - 1);
        for (int t = 0; t < taps; t++)
            sum += weights[t] * sums[t][i];
        out[i] = CLAMP(sum >> BLEND_SHIFT, 0, 255);
    }
}

void blend_linear_scalar(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count)
{
    (void)taps;
    for (int i = 0; i < count; i++)
        out[i] = (((weights[0] * sums[0][i]) >> 16) + ((weights[1] * sums[1][i]) >> 16) + 2) >> 2;
}

void halve_rows_scalar(const uint8_t *upper, const uint8_t *lower, int channels, int count, uint8_t *out)
{
    for (int x = 0; x < count; x++, upper += 2 * channels, lower += 2 * channels)
        for (int c = 0; c < channels; c++)
            *out++ = (upper[c] + upper[c + channels] + lower[c] + lower[c + channels] + 2) >> 2;
}
