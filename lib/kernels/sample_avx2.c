#include "kernels/sample_avx2.h"

void project_avx2(const projected_row *row, int first, int count, float *x, float *y)
{
    const projected_row r = *row;
    const bool affine = r.step[2] == 0 && r.start[2] == 1;
    __m256i index = _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    for (int i = 0; i < count; i += 8, index = _mm256_add_epi32(index, _mm256_set1_epi32(8))) {
        const __m256 at = _mm256_cvtepi32_ps(index);
        __m256 across = at * r.step[0] + r.start[0], down = at * r.step[1] + r.start[1];
        if (!affine) {
            const __m256 depth = at * r.step[2] + r.start[2];
            across /= depth;
            down /= depth;
        }
        _mm256_storeu_ps(x + i, across);
        _mm256_storeu_ps(y + i, down);
    }
}

/* Returns the first taps' indexes. With two taps, only the second's weight is set. */
SPECIALISED __m256i locate(const sampler *source, const float *positions, int taps, __m256 weights[4])
{
    const __m256 limit = _mm256_set1_ps(POSITION_LIMIT);
    const __m256 position = _mm256_min_ps(_mm256_max_ps(_mm256_loadu_ps(positions), -limit), limit);
    if (taps == 1)
        return round_tie(position, source->ties_up);
    const __m256 whole = _mm256_floor_ps(position), t = position - whole, u = 1 - t;
    if (taps == 2) {
        weights[1] = t;
        return _mm256_cvttps_epi32(whole);
    }
    const float a = source->cubic_a;
    weights[0] = a * t * (u * u);
    weights[1] = ((a + 2) * t - (a + 3)) * (t * t) + 1;
    weights[3] = a * u * (t * t);
    weights[2] = 1 - weights[0] - weights[1] - weights[3];
    return _mm256_sub_epi32(_mm256_cvttps_epi32(whole), _mm256_set1_epi32(1));
}

SPECIALISED __m256 interpolate(const __m256 *values, const __m256 *weights, int taps)
{
    if (taps == 2)
        return lerp(values[0], values[1], weights[1]);
    return (values[0] * weights[0] + values[1] * weights[1]) + (values[2] * weights[2] + values[3] * weights[3]);
}

/* The bytes that gather() reads to get this many. */
SPECIALISED int read_size(int bytes)
{
    return bytes <= 4 ? 4 : bytes <= 8 ? 8 : 16;
}

SPECIALISED __m256 broadcast8(const uint8_t *from)
{
    return _mm256_castsi256_ps(_mm256_broadcastq_epi64(_mm_loadu_si64(from)));
}

/* Eight bytes each from offsets 0, 1, 4 and 5. */
SPECIALISED __m256 gather8(const uint8_t *base, const int32_t *at)
{
    return _mm256_blend_ps(_mm256_blend_ps(broadcast8(base + at[0]), broadcast8(base + at[1]), 0x0C),
                           _mm256_blend_ps(broadcast8(base + at[4]), broadcast8(base + at[5]), 0xC0), 0xF0);
}

/* Reads `bytes` from each offset, so that words[k] has bytes 4k to 4k + 3 of them all. */
SPECIALISED void gather(const uint8_t *base, const int32_t at[8], int bytes, __m256i words[4])
{
    if (bytes <= 4) {
        words[0] = gather4(base, at);
    } else if (bytes <= 8) {
        const __m256 a = gather8(base, at), b = gather8(base, at + 2);
        words[0] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88));
        words[1] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xDD));
    } else {
        __m256i rows[4];
        UNROLLED for (int i = 0; i < 4; i++)
            rows[i] = load_halves(base + at[i], base + at[i + 4]);
        const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]), high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
        const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]), high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
        words[0] = _mm256_unpacklo_epi64(low01, low23);
        words[1] = _mm256_unpackhi_epi64(low01, low23);
        words[2] = _mm256_unpacklo_epi64(high01, high23);
        words[3] = _mm256_unpackhi_epi64(high01, high23);
    }
}

/* Where eight pixels' squares of taps are: in the image, or in copies with the border applied. */
typedef struct squares {
    const uint8_t *base;
    size_t stride;
    int32_t at[8];
} squares;

SPECIALISED __m256i blend(const squares *from, const __m256 across[4], const __m256 down[4], bool ties_up, int taps,
                          int channels)
{
    if (taps == 1)
        return gather4(from->base, from->at);
    __m256 columns[4][4];
    UNROLLED for (int j = 0; j < taps; j++) {
        __m256i words[4];
        gather(from->base + j * from->stride, from->at, taps * channels, words);
        UNROLLED for (int c = 0; c < channels; c++) {
            __m256 row[4];
            UNROLLED for (int k = 0; k < taps; k++) {
                const int byte = k * channels + c;
                row[k] = _mm256_cvtepi32_ps(byte_of(words[byte / 4], byte % 4));
            }
            columns[c][j] = interpolate(row, across, taps);
        }
    }
    __m256i values[4];
    UNROLLED for (int c = 0; c < 4; c++)
        values[c] = c < channels ? round_tie(interpolate(columns[c], down, taps), ties_up) : values[0];
    return join_channels(values);
}

SPECIALISED __m256i beyond(__m256i index, int low, int high)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(low), index) | _mm256_cmpgt_epi32(index, _mm256_set1_epi32(high));
}

typedef uint8_t square_copies[8][4][16];

static void copy_squares(const sampler *source, __m256i left, __m256i top, square_copies copies, squares *into)
{
    int32_t lefts[8], tops[8];
    store32(lefts, left);
    store32(tops, top);
    into->base = copies[0][0];
    into->stride = sizeof copies[0][0];
    for (int i = 0; i < 8; i++) {
        sample_fetch(source, lefts[i], tops[i], copies[i][0], sizeof copies[0][0]);
        into->at[i] = i * (int)sizeof copies[0];
    }
}

/* `count` is a multiple of 8. */
SPECIALISED void sample_blocks(const sampler *source, const float *x, const float *y, int count, uint8_t *restrict out,
                               int taps, int channels)
{
    const int last_left = source->width - (read_size(taps * channels) + channels - 1) / channels;
    const int last_top = source->height - taps;
    square_copies copies;
    for (int i = 0; i < count; i += 8, out += 8 * channels) {
        __m256 across[4], down[4];
        const __m256i left = locate(source, x + i, taps, across), top = locate(source, y + i, taps, down);
        squares from = {source->pixels, source->stride};
        if (!_mm256_movemask_epi8(beyond(left, 0, last_left) | beyond(top, 0, last_top))) {
            store32(from.at, _mm256_add_epi32(_mm256_mullo_epi32(top, _mm256_set1_epi32((int)source->stride)),
                                              _mm256_mullo_epi32(left, _mm256_set1_epi32(channels))));
        } else if (source->border == BORDER_CONSTANT &&
                   _mm256_movemask_epi8(beyond(left, 1 - taps, source->width - 1) |
                                        beyond(top, 1 - taps, source->height - 1)) == -1) {
            store_pixels(out, broadcast4(source->fill), channels);
            continue;
        } else {
            copy_squares(source, left, top, copies, &from);
        }
        store_pixels(out, blend(&from, across, down, source->ties_up, taps, channels), channels);
    }
}

SPECIALISED void sample_with_taps(const sampler *source, const float *x, const float *y, int count, uint8_t *out, int taps)
{
    if (source->channels == 1)
        sample_blocks(source, x, y, count, out, taps, 1);
    else if (source->channels == 2)
        sample_blocks(source, x, y, count, out, taps, 2);
    else if (source->channels == 3)
        sample_blocks(source, x, y, count, out, taps, 3);
    else
        sample_blocks(source, x, y, count, out, taps, 4);
}

static void sample_whole_blocks(const sampler *source, const float *x, const float *y, int count, uint8_t *out)
{
    if (source->taps == 1)
        sample_with_taps(source, x, y, count, out, 1);
    else if (source->taps == 2)
        sample_with_taps(source, x, y, count, out, 2);
    else
        sample_with_taps(source, x, y, count, out, 4);
}

void sample_avx2(const sampler *source, const float *x, const float *y, int count, void *out)
{
    if (count < 8 || source->is_float || source->stride > (size_t)INT32_MAX / source->height) {
        sample_scalar(source, x, y, count, out);
        return;
    }
    sample_whole_blocks(source, x, y, count - count % 8, out);
    if (count % 8) {
        const size_t last = count - 8;
        sample_whole_blocks(source, x + last, y + last, 8, (uint8_t *)out + last * source->channels);
    }
}
