/* The dense kernels against their scalar definition, and that against real numbers. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/dense.h"

static float *random_floats(uint64_t *seed, size_t count, double size)
{
    float *values = alloc_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_real(seed, -size, size);
    return values;
}

static void assert_near(double got, double wanted, double tolerance)
{
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", got, tolerance, wanted);
}

/* Pixel 0 is all zeros, pixel 1 has one channel, and pixel 2 is output 0's weights, which gives the greatest sum. */
static void check_product(const dense_kernels *kernels, size_t inputs, size_t outputs, double size)
{
    uint64_t seed = inputs;
    size_t even = 2 * dense_pairs(inputs), results = dense_rows(outputs) * DENSE_TILE;
    float *weights = random_floats(&seed, inputs * outputs, 1), *in = random_floats(&seed, even * DENSE_TILE, size);
    for (size_t i = 0; i < inputs; i++)
        memcpy(in + i * DENSE_TILE, (float[]){0, i == 0 ? (float)size : 0, weights[i]}, 3 * sizeof(float));
    memset(in + inputs * DENSE_TILE, 0, (even - inputs) * sizeof(dense_row));
    dense_layer layer = {inputs, outputs};
    assert_true(dense_layer_init(&layer, weights, 1, inputs));
    for (size_t o = 0; o < outputs; o++)
        layer.bias[o] = (float)(random_real(&seed, -size, size) / 1000);

    dense_tile *tile = alloc_array(1 + even / 2, sizeof(dense_row));
    float *got = alloc_array(results, sizeof(float)), *defined = alloc_array(results, sizeof(float));
    kernels->quantize(in, even, tile);
    kernels->multiply(&layer, tile, got);
    dense_scalar.multiply(&layer, tile, defined);
    assert_memory_equal(got, defined, results * sizeof(float));
    for (size_t at = 0; at < outputs * DENSE_TILE; at++) {
        double sum = layer.bias[at / DENSE_TILE], squares[2] = {0};
        for (size_t i = 0; i < inputs; i++) {
            double weight = weights[at / DENSE_TILE * inputs + i], value = in[i * DENSE_TILE + at % DENSE_TILE];
            sum += weight * value;
            squares[0] += weight * weight;
            squares[1] += value * value;
        }
        assert_near(got[at], sum, 8e-5 * sqrt(squares[0] * squares[1]) + 1e-7 * fabs(sum));
    }
    dense_layer_clear(&layer);
    free(weights), free(in), free(tile), free(got), free(defined);
}

static void check_gelu(const dense_kernels *kernels)
{
    enum { CHANNELS = 40, COUNT = CHANNELS * DENSE_TILE };
    uint64_t seed = 1;
    float *got = random_floats(&seed, COUNT, 8), wanted[COUNT];
    memcpy(got, (float[]){0, 1e6F, -1e6F}, 3 * sizeof(float));
    memcpy(wanted, got, sizeof wanted);
    kernels->gelu(got, CHANNELS);
    dense_scalar.gelu(wanted, CHANNELS);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(got[i], wanted[i], 2e-6);
    free(got);
}

static void check_pick(const dense_kernels *kernels, size_t channels, double size)
{
    uint64_t seed = channels;
    float *rows = random_floats(&seed, channels * DENSE_TILE, size);
    rows[channels / 2 * DENSE_TILE] = rows[(channels - 1) * DENSE_TILE] = (float)size; /* a tie */
    dense_row best[2], probability[2];
    kernels->pick(rows, channels, best[0], probability[0]);
    dense_scalar.pick(rows, channels, best[1], probability[1]);
    assert_int_equal(best[0][0], channels / 2);
    for (size_t x = 0; x < DENSE_TILE; x++) {
        assert_int_equal(best[0][x], best[1][x]);
        assert_near(probability[0][x], probability[1][x], 2e-5 * probability[1][x]);
    }
    free(rows);
}

static void kernels_match(void **state)
{
    (void)state;
    for (cpu_level level = CPU_SCALAR; level < CPU_LEVEL_COUNT; level++) {
        const dense_kernels *kernels = level == CPU_SCALAR ? &dense_scalar : dense_kernels_for(level);
        if (!kernels || !cpu_supports(level))
            continue;
        for (size_t count = 1; count <= 2 * DENSE_PANEL + 1; count++)
            check_product(kernels, 26 - count, count, 1);
        check_product(kernels, 768, 30, 1e6);
        check_product(kernels, 97, 30, 1e-6);
        check_gelu(kernels);
        check_pick(kernels, 1, 1);
        check_pick(kernels, 37, 500);
        check_pick(kernels, 3001, 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
