#include "kernels/normalize.h"

void normalize_scalar(const normalize_rule *rule, const uint8_t *pixels, int channels, int count, float *out,
                      size_t plane_stride)
{
    const normalize_rule own = *rule; /* so that stores cannot seem to change it */
    const size_t step = plane_stride ? 1 : own.channels;
    for (int c = 0; c < own.channels; c++) {
        float *channel = out + c * (plane_stride ? plane_stride : 1);
        for (size_t x = 0; x < (size_t)count; x++)
            channel[x * step] = normalize_value(&own, c, pixels[x * channels + own.from[c]]);
    }
}
