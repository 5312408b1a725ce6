#include "kernels/color.h"

void to_grey_scalar(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out)
{
    const grey_rule r = *rule;
    for (int x = 0; x < count; x++, pixels += channels)
        out[x] = (r.weights[0] * pixels[0] + r.weights[1] * pixels[1] + r.weights[2] * pixels[2] + r.bias) >> GREY_SHIFT;
}

void reorder_scalar(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out, int out_channels)
{
    for (int x = 0; x < count; x++, pixels += channels)
        for (int c = 0; c < out_channels; c++)
            *out++ = from[c] == CHANNEL_OPAQUE ? 255 : pixels[from[c]];
}
