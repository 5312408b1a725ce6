/* The scalar definition of the network kernels, and the choice among the levels. */
#include "kernels/conv.h"

#include <math.h>
#include <string.h>

/* Channels summed side by side, so that the compiler can use the baseline's vectors. */
enum { GROUP = 8 };

static size_t scratch_size(const conv_layer *layer)
{
    (void)layer;
    return 0;
}

static void pack(const conv_layer *layer, const float *plain, float *packed)
{
    memcpy(packed, plain, conv_plain_size(layer) * sizeof *plain);
}

/* Channels `first` to `first + GROUP` of one output pixel, whose top left tap is rows[0][at]. */
static void sum_taps(const conv_layer *layer, const float *const *rows, ptrdiff_t at, int first, float *out)
{
    float sums[GROUP];
    memcpy(sums, layer->bias + first, sizeof sums);
    const float *weights = layer->weights;
    for (int y = 0; y < layer->size; y++) {
        for (ptrdiff_t x = 0; x < layer->size; x++) {
            const float *pixel = rows[y] + at + x * layer->in_pitch;
            for (int input = 0; input < layer->inputs; input++, weights += layer->out_pitch) {
                for (int i = 0; i < GROUP; i++)
                    sums[i] += pixel[input] * weights[first + i];
            }
        }
    }
    for (int i = 0; i < GROUP; i++)
        out[first + i] = layer->relu && sums[i] < 0 ? 0 : sums[i];
}

static void convolve_row(const conv_layer *layer, const conv_band *band, ptrdiff_t y, int image)
{
    for (ptrdiff_t x = 0; x < band->width; x++) {
        ptrdiff_t from = image * (ptrdiff_t)band->in_step + (x * layer->stride - layer->size / 2) * layer->in_pitch;
        ptrdiff_t to = image * (ptrdiff_t)band->out_step + x * layer->out_pitch;
        for (int first = 0; first < layer->out_pitch; first += GROUP)
            sum_taps(layer, band->in + y * layer->stride, from, first, band->out[y] + to);
        for (int i = 0; band->residual[y] && i < layer->out_pitch; i++)
            band->out[y][to + i] += band->residual[y][to + i];
    }
}

static void convolve(const conv_layer *layer, const conv_band *band, float *scratch)
{
    (void)scratch;
    for (int y = 0; y < CONV_BAND; y++) {
        for (int image = 0; image < band->images; image++)
            convolve_row(layer, band, y, image);
    }
}

static void upsample_add(const float *coarse, const float *fine, float *out, int width, int pitch)
{
    for (ptrdiff_t x = 0; x < width; x++) {
        for (int i = 0; i < pitch; i++)
            out[x * pitch + i] = fine[x * pitch + i] + coarse[x / 2 * pitch + i];
    }
}

static void normalize(const uint8_t *in, float *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = ((float)in[i] - 127.5F) * (1 / 127.5F);
}

static void quantize(const float *in, int8_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (int8_t)lrintf(fminf(fmaxf(in[i], INT8_MIN), INT8_MAX));
}

const conv_kernels conv_scalar = {
    .name = "scalar",
    .lanes = GROUP,
    .packed_size = conv_plain_size,
    .scratch_size = scratch_size,
    .pack = pack,
    .convolve = convolve,
    .upsample_add = upsample_add,
    .normalize = normalize,
    .quantize = quantize,
};

const conv_kernels *conv_kernels_for(cpu_level level)
{
#if defined(__x86_64__)
    if (level == CPU_AVX512)
        return &conv_avx512;
    if (level == CPU_AVX2)
        return &conv_avx2;
#elif defined(__aarch64__)
    if (level == CPU_NEON)
        return &conv_neon;
#endif
    (void)level;
    return &conv_scalar;
}
