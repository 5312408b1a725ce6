#include "kernels/color.h"

#include "core/memory.h"

void to_grey_scalar(const grey_rule *rule, const uint8_t *pixels, int channels, int count, uint8_t *out)
{
    const grey_rule r = *rule;
    for (int x = 0; x < count; x++, pixels += channels)
        out[x] =
            (r.weights[0] * pixels[0] + r.weights[1] * pixels[1] + r.weights[2] * pixels[2] + r.bias) >> GREY_SHIFT;
}

void reorder_scalar(const int *from, const uint8_t *pixels, int channels, int count, uint8_t *out, int out_channels)
{
    for (int x = 0; x < count; x++, pixels += channels)
        for (int c = 0; c < out_channels; c++)
            *out++ = from[c] == CHANNEL_OPAQUE ? 255 : pixels[from[c]];
}

void yuv_row_scalar(const yuv_rule *rule, const yuv_planes *frame, int x, int y, int count, uint8_t *rgb)
{
    const yuv_rule r = *rule;
    for (const int end = x + count; x < end; x++) {
        const size_t chroma = y / 2 * frame->chroma_stride + (size_t)(x / 2) * frame->chroma_step;
        const int luma = r.luma * MAX(0, frame->y[y * frame->y_stride + x] - r.black) + r.bias;
        const int u = frame->u[chroma] - 128, v = frame->v[chroma] - 128;
        const int sums[3] = {luma + r.red_v * v, luma + r.green_u * u + r.green_v * v, luma + r.blue_u * u};
        for (int c = 0; c < 3; c++)
            *rgb++ = CLAMP(sums[c] >> r.shift, 0, 255);
    }
}
