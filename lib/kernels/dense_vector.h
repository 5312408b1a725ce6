/* The dense kernels, for a file that defines LANES, the types `vec` and `ivec`, their few functions, and AT_ONCE: the
 * outputs whose sums for two vectors of pixels fit in the registers. */
#include <math.h>
#include <string.h>

#include "kernels/dense.h"
#include "kernels/inline.h"

enum { VECTORS = DENSE_TILE / LANES };

static inline vec load(const void *rows, size_t channel, size_t vector)
{
    vec values;
    memcpy(&values, (const float *)rows + channel * DENSE_TILE + vector * LANES, sizeof values);
    return values;
}

static inline void store(void *rows, size_t channel, size_t vector, vec values)
{
    memcpy((float *)rows + channel * DENSE_TILE + vector * LANES, &values, sizeof values);
}

static inline vec splat(float value)
{
    return value - (vec){0};
}

static void quantize(const float *rows, size_t channels, dense_tile *tile)
{
    vec squares[2][VECTORS] = {0}, scales[VECTORS];
    for (size_t i = 0; i < channels; i += 2)
        UNROLL (k, 2)
            UNROLL (v, VECTORS)
                squares[k][v] = vec_fma(load(rows, i + k, v), load(rows, i + k, v), squares[k][v]);
    UNROLL (v, VECTORS) {
        scales[v] = DENSE_LENGTH / vec_sqrt(squares[0][v] + squares[1][v] + DENSE_LEAST_SQUARE);
        store(tile->units, 0, v, 1 / scales[v]);
    }
    for (size_t i = 0; i < channels; i += 2)
        UNROLL (v, VECTORS) {
            ivec low = vec_round(load(rows, i, v) * scales[v]), high = vec_round(load(rows, i + 1, v) * scales[v]);
            store(tile->pairs, i / 2, v, (vec)((low & 0xFFFF) | high << 16));
        }
}

/* AT_ONCE outputs from `first` on, for two vectors of pixels from `vector` on. */
static inline void multiply_part(const dense_layer *layer, const dense_tile *tile, size_t first, size_t vector,
                                 float *rows)
{
    size_t pairs = dense_pairs(layer->inputs);
    const int16_t *weights = (int16_t *)&layer->pairs[first / DENSE_PANEL * pairs] + first % DENSE_PANEL * 2;
    ivec sums[AT_ONCE][2] = {0};
    for (size_t i = 0; i < pairs; i++, weights += (size_t)2 * DENSE_PANEL)
        UNROLL (o, AT_ONCE) {
            uint32_t weight;
            memcpy(&weight, weights + (size_t)2 * o, sizeof weight);
            UNROLL (v, 2)
                sums[o][v] = vec_add_pairs(sums[o][v], (ivec){0} + weight, (ivec)load(tile->pairs, i, vector + v));
        }
    UNROLL (o, AT_ONCE)
        UNROLL (v, 2)
            store(rows, first + o, vector + v,
                  vec_fma(vec_from_whole(sums[o][v]) * load(tile->units, 0, vector + v), splat(layer->units[first + o]),
                          splat(layer->bias[first + o])));
}

static void multiply(const dense_layer *layer, const dense_tile *tile, float *rows)
{
    for (size_t first = 0; first < dense_rows(layer->outputs); first += AT_ONCE)
        for (size_t vector = 0; vector < VECTORS; vector += 2)
            multiply_part(layer, tile, first, vector, rows);
}

/* From the highest power down. */
SPECIALISED vec polynomial(vec x, const float *terms, int count)
{
    vec sum = splat(terms[0]);
    UNROLL (i, count - 1)
        sum = vec_fma(sum, x, splat(terms[i + 1]));
    return sum;
}

/* The normal distribution's tail is p(|x|)^-16 / 2, to 2e-7: Abramowitz and Stegun, 26.2.19. */
static void gelu(float *rows, size_t channels)
{
    static const float p[] = {5.3830e-6F, 4.88906e-5F, 3.80036e-5F, 3.2776263e-3F, 2.11410061e-2F, 4.9867347e-2F, 1};
    for (size_t i = 0; i < channels; i++)
        UNROLL (v, VECTORS) {
            vec x = load(rows, i, v), size = (vec)((ivec)x & INT32_MAX), power = polynomial(size, p, 7);
            UNROLL (squaring, 4)
                power *= power;
            store(rows, i, v, vec_fma(size / power, splat(-0.5F), vec_max(splat(0), x)));
        }
}

/* For x <= 0, to 1e-5 of the result. NaN stays NaN. */
static inline vec exponential(vec x)
{
    static const float taylor[] = {1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F, 0.24022651F, 0.69314718F, 1}; /* 2^x */
    vec power = vec_max(splat(-100), x * (float)M_LOG2E);
    ivec whole = vec_round(power);
    return polynomial(power - vec_from_whole(whole), taylor, 6) * (vec)((whole + 127) << 23);
}

static void pick(const float *rows, size_t channels, dense_row best, dense_row probability)
{
    vec greatest[VECTORS], others[VECTORS] = {0};
    ivec places[VECTORS] = {0};
    UNROLL (v, VECTORS)
        greatest[v] = load(rows, 0, v);
    for (uint32_t i = 0; i < channels; i++)
        UNROLL (v, VECTORS) {
            places[v] ^= (places[v] ^ i) & (ivec)(load(rows, i, v) > greatest[v]);
            greatest[v] = vec_max(load(rows, i, v), greatest[v]);
        }
    /* The greatest's own 1 comes last, since thousands of tiny terms would be lost beside it. */
    for (uint32_t i = 0; i < channels; i++)
        UNROLL (v, VECTORS)
            others[v] += (vec)((ivec)exponential(load(rows, i, v) - greatest[v]) & (ivec)(places[v] != i));
    UNROLL (v, VECTORS) {
        store(best, 0, v, vec_from_whole(places[v]));
        store(probability, 0, v, 1 / (1 + others[v]));
    }
}
