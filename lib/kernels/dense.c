#include "kernels/dense.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

/* Rounds `count` values, `step` apart, into pairs that are `width` pairs apart. Returns what 1 stands for. */
static float quantize_vector(const float *values, size_t step, size_t count, int16_t *pairs, size_t width)
{
    float square = DENSE_LEAST_SQUARE;
    for (size_t i = 0; i < count; i++)
        square += values[i * step] * values[i * step];
    float scale = DENSE_LENGTH / sqrtf(square);
    for (size_t i = 0; i < count; i++)
        pairs[i / 2 * 2 * width + i % 2] = (int16_t)lrintf(values[i * step] * scale);
    return 1 / scale;
}

bool dense_layer_init(dense_layer *layer, const float *weights, size_t input_step, size_t output_step)
{
    size_t rows = dense_rows(layer->outputs), pairs = dense_pairs(layer->inputs);
    layer->pairs = alloc_zeroed(rows / DENSE_PANEL * pairs, sizeof *layer->pairs);
    layer->units = alloc_zeroed(rows, sizeof(float));
    layer->bias = alloc_zeroed(rows, sizeof(float));
    if (!layer->pairs || !layer->units || !layer->bias)
        return false;
    for (size_t o = 0; o < layer->outputs; o++)
        layer->units[o] =
            quantize_vector(weights + o * output_step, input_step, layer->inputs,
                            (int16_t *)&layer->pairs[o / DENSE_PANEL * pairs] + o % DENSE_PANEL * 2, DENSE_PANEL);
    return true;
}

void dense_layer_clear(dense_layer *layer)
{
    free(layer->pairs);
    free(layer->units);
    free(layer->bias);
}

static void quantize(const float *rows, size_t channels, dense_tile *tile)
{
    for (size_t x = 0; x < DENSE_TILE; x++)
        tile->units[x] = quantize_vector(rows + x, DENSE_TILE, channels, (int16_t *)tile->pairs + 2 * x, DENSE_TILE);
}

static void multiply(const dense_layer *layer, const dense_tile *tile, float *rows)
{
    size_t pairs = dense_pairs(layer->inputs);
    for (size_t o = 0; o < dense_rows(layer->outputs); o++)
        for (size_t x = 0; x < DENSE_TILE; x++) {
            int64_t sum = 0;
            for (size_t i = 0; i < pairs; i++)
                for (size_t k = 0; k < 2; k++)
                    sum +=
                        (int64_t)layer->pairs[o / DENSE_PANEL * pairs + i][o % DENSE_PANEL][k] * tile->pairs[i][x][k];
            rows[o * DENSE_TILE + x] = fmaf((float)sum * tile->units[x], layer->units[o], layer->bias[o]);
        }
}

static void gelu(float *rows, size_t channels)
{
    for (size_t i = 0; i < channels * DENSE_TILE; i++)
        rows[i] *= erfcf(-rows[i] * (float)M_SQRT1_2) / 2;
}

static void pick(const float *rows, size_t channels, dense_row best, dense_row probability)
{
    for (size_t x = 0; x < DENSE_TILE; x++) {
        const float *values = rows + x;
        size_t greatest = 0;
        for (size_t i = 0; i < channels; i++)
            greatest = values[i * DENSE_TILE] > values[greatest * DENSE_TILE] ? i : greatest;
        double sum = 0;
        for (size_t i = 0; i < channels; i++)
            sum += expf(values[i * DENSE_TILE] - values[greatest * DENSE_TILE]);
        best[x] = (float)greatest;
        probability[x] = (float)(1 / sum);
    }
}

const dense_kernels dense_scalar = {quantize, multiply, gelu, pick};

const dense_kernels *dense_kernels_for(cpu_level level)
{
#ifdef __x86_64__
    if (level == CPU_AVX512_VNNI || level == CPU_AVX512_VBMI)
        return &dense_avx512vnni;
    if (level == CPU_AVX512)
        return &dense_avx512;
    if (level == CPU_AVX2)
        return &dense_avx2;
#endif
    (void)level;
    return NULL;
}
