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

SPECIALISED __m256 held(__m256 value, float low, float high)
{
    return _mm256_min_ps(_mm256_max_ps(value, _mm256_set1_ps(low)), _mm256_set1_ps(high));
}

void confine_avx2(float *x, float *y, int count, float right, float bottom, uint8_t *moved)
{
    for (int i = 0; i < count; i += 8) {
        const __m256 across = _mm256_loadu_ps(x + i), down = _mm256_loadu_ps(y + i);
        const __m256 inside_x = held(across, 0, right), inside_y = held(down, 0, bottom);
        _mm256_storeu_ps(x + i, inside_x);
        _mm256_storeu_ps(y + i, inside_y);
        store_pixels(moved + i, (__m256i)(((inside_x != across) | (inside_y != down)) & 1), 1);
    }
}

/* Returns the first taps' indexes. With two taps, only the second's weight is set. */
SPECIALISED __m256i locate(const sampler *source, const float *positions, float low, float high, int taps,
                           __m256 weights[4])
{
    const __m256 position = held(_mm256_loadu_ps(positions), low, high);
    if (taps == 1)
        return round_tie(position, source->ties_up);
    const __m256 whole = _mm256_min_ps(_mm256_floor_ps(position), _mm256_set1_ps(high - 1)), t = position - whole,
                 u = 1 - t;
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

/* Reads `bytes`, and at most 4 more, from each offset, so that words[k] has bytes 4k to 4k + 3 of them all. */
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
        UNROLLED for (int i = 0; i < 4; i++) rows[i] = load_halves(base + at[i], base + at[i + 4]);
        const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]), high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
        const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]), high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
        words[0] = _mm256_unpacklo_epi64(low01, low23);
        words[1] = _mm256_unpackhi_epi64(low01, low23);
        words[2] = _mm256_unpacklo_epi64(high01, high23);
        words[3] = _mm256_unpackhi_epi64(high01, high23);
    }
}

/* Eight pixels on their way: their first taps, their weights, and each row of taps once it is blended. */
typedef struct block {
    __m256i left, top;
    __m256 across[4], down[4];
    __m256 rows[4][4]; /* [channel][row] */
} block;

SPECIALISED __m256i blend_down(const block *b, bool ties_up, int taps, int channels)
{
    __m256i values[4];
    UNROLLED for (int c = 0; c < 4; c++) values[c] =
        c < channels ? round_tie(interpolate(b->rows[c], b->down, taps), ties_up) : values[0];
    return join_channels(values);
}

/* Each square of taps starts at base + at[pixel]. */
SPECIALISED __m256i blend_squares(block *b, const uint8_t *base, size_t stride, const int32_t at[8], bool ties_up,
                                  int taps, int channels)
{
    if (taps == 1)
        return gather4(base, at);
    UNROLLED for (int j = 0; j < taps; j++)
    {
        __m256i words[4];
        gather(base + j * stride, at, taps * channels, words);
        UNROLLED for (int c = 0; c < channels; c++)
        {
            __m256 row[4];
            UNROLLED for (int k = 0; k < taps; k++)
            {
                const int byte = k * channels + c;
                row[k] = _mm256_cvtepi32_ps(byte_of(words[byte / 4], byte % 4));
            }
            b->rows[c][j] = interpolate(row, b->across, taps);
        }
    }
    return blend_down(b, ties_up, taps, channels);
}

SPECIALISED void store_offsets(int32_t at[8], __m256i column, int column_step, __m256i row, size_t row_step)
{
    store32(at, (__m256i)((__v8si)row * (int)row_step + (__v8si)column * column_step));
    __asm__("" : "+m"(*(int32_t(*)[8])at)); /* or the compiler extracts each lane, which is slower than loading it */
}

/* The RGB of the pixels at `left` and the next, in the low and high halves of each lane. */
SPECIALISED void convert_pair(const yuv_planes *frame, __m256i left, __m256i y, __m256i rgb[3])
{
    const yuv_rule rule = YUV_MNN;
    const __m256i pair_picks =
        _mm256_add_epi32(_mm256_set1_epi32((int)0x80008000), (__m256i)((__v8si){0, 4, 8, 12, 0, 4, 8, 12} * 0x10001));
    int32_t at[8], chroma_at[8];
    store_offsets(at, left, 1, y, frame->y_stride);
    store_offsets(chroma_at, _mm256_srli_epi32(left, 1), frame->chroma_step, _mm256_srli_epi32(y, 1),
                  frame->chroma_stride);
    const __m256i luma =
        _mm256_shuffle_epi8(gather4(frame->y, at), _mm256_add_epi32(pair_picks, _mm256_set1_epi32(0x10000)));

    /* After an odd pixel, the next has the next chroma sample. */
    const __m256i odd = _mm256_srli_epi32(_mm256_slli_epi32(left, 31), 15);
    __m256i u, v, picks = _mm256_add_epi32(pair_picks, odd);
    if (frame->chroma_step == 1) {
        u = _mm256_shuffle_epi8(gather4(frame->u, chroma_at), picks);
        v = _mm256_shuffle_epi8(gather4(frame->v, chroma_at), picks);
    } else {
        const bool u_first = frame->u < frame->v;
        const __m256i both = gather4(u_first ? frame->u : frame->v, chroma_at);
        picks = _mm256_add_epi32(picks, odd);
        u = _mm256_shuffle_epi8(both, _mm256_add_epi16(picks, _mm256_set1_epi16(!u_first)));
        v = _mm256_shuffle_epi8(both, _mm256_add_epi16(picks, _mm256_set1_epi16(u_first)));
    }
    /* This rule's luma weight is 1 << shift, and its sums fit 16 bits. */
    const __v16hi blue = (__v16hi)u - 128, red = (__v16hi)v - 128;
    const __v16hi tints[3] = {red * (short)rule.red_v, blue * (short)rule.green_u + red * (short)rule.green_v,
                              blue * (short)rule.blue_u};
    UNROLLED for (int c = 0; c < 3; c++)
    {
        const __m256i sum = _mm256_add_epi16(luma, _mm256_srai_epi16((__m256i)tints[c], rule.shift));
        rgb[c] = _mm256_min_epi16(_mm256_max_epi16(sum, _mm256_setzero_si256()), _mm256_set1_epi16(255));
    }
}

SPECIALISED __m256i blend_yuv(block *b, const yuv_planes *frame, bool ties_up, int taps)
{
    const __m256i low_half = _mm256_set1_epi32(0xFFFF);
    __m256i rgb[3];
    if (taps == 1) {
        convert_pair(frame, b->left, b->top, rgb);
        return _mm256_blend_epi16(rgb[0] | _mm256_slli_epi32(rgb[1], 8), _mm256_slli_epi32(rgb[2], 16), 0xAA);
    }
    UNROLLED for (int j = 0; j < taps; j++)
    {
        __m256 row[3][4];
        UNROLLED for (int k = 0; k < taps; k += 2)
        {
            convert_pair(frame, (__m256i)((__v8si)b->left + k), (__m256i)((__v8si)b->top + j), rgb);
            UNROLLED for (int c = 0; c < 3; c++)
            {
                row[c][k] = _mm256_cvtepi32_ps(rgb[c] & low_half);
                row[c][k + 1] = _mm256_cvtepi32_ps(_mm256_srli_epi32(rgb[c], 16));
            }
        }
        UNROLLED for (int c = 0; c < 3; c++) b->rows[c][j] = interpolate(row[c], b->across, taps);
    }
    return blend_down(b, ties_up, taps, 3);
}

/* Which pixels have a first tap outside these ranges, as a lane of ones. */
SPECIALISED __m256i beyond(const block *b, int first, int last_left, int last_top)
{
    const __v8si left = (__v8si)b->left, top = (__v8si)b->top;
    return (__m256i)((left < first) | (left > last_left) | (top < first) | (top > last_top));
}

/* Whether all eight squares can be read where they lie. Reads run a few bytes over, which matters in the last rows. */
SPECIALISED bool reads_in_place(const block *b, const sampler *source, int taps)
{
    const int last_left = source->width - taps, last_top = source->height - taps;
    const __v8si near_end = ((__v8si)b->left > last_left - 8) & ((__v8si)b->top > last_top - 2);
    return !_mm256_movemask_epi8(beyond(b, 0, last_left, last_top) | (__m256i)near_end);
}

typedef uint8_t square_copies[8][4][16];

static void copy_squares(const sampler *source, __m256i left, __m256i top, square_copies copies, int32_t at[8])
{
    for (int i = 0; i < 8; i++) {
        sample_fetch(source, ((__v8si)left)[i], ((__v8si)top)[i], copies[i][0], sizeof copies[0][0]);
        at[i] = i * (int)sizeof copies[0];
    }
}

/* `count` is a multiple of 8. */
SPECIALISED void sample_blocks(const sampler *source, const float *x, const float *y, int count, uint8_t *restrict out,
                               int taps, int channels, bool is_yuv)
{
    const sampler s = *source;
    const float low = sampler_clamps(&s) ? 0 : -POSITION_LIMIT;
    const float right = sampler_clamps(&s) ? (float)(s.width - 1) : POSITION_LIMIT;
    const float bottom = sampler_clamps(&s) ? (float)(s.height - 1) : POSITION_LIMIT;
    for (int i = 0; i < count; i += 8, out += 8 * channels) {
        block b;
        b.left = locate(&s, x + i, low, right, taps, b.across);
        b.top = locate(&s, y + i, low, bottom, taps, b.down);
        square_copies copies;
        const uint8_t *base = s.pixels;
        size_t stride = s.stride;
        int32_t at[8];
        if (reads_in_place(&b, &s, taps)) {
            if (is_yuv) {
                store_pixels(out, blend_yuv(&b, s.yuv, s.ties_up, taps), channels);
                continue;
            }
            store_offsets(at, b.left, channels, b.top, stride);
        } else if (s.border == BORDER_CONSTANT &&
                   _mm256_movemask_epi8(beyond(&b, 1 - taps, s.width - 1, s.height - 1)) == -1) {
            store_pixels(out, broadcast4(source->fill), channels);
            continue;
        } else {
            copy_squares(source, b.left, b.top, copies, at);
            base = copies[0][0];
            stride = sizeof copies[0][0];
        }
        store_pixels(out, blend_squares(&b, base, stride, at, s.ties_up, taps, channels), channels);
    }
}

SPECIALISED void sample_with_taps(const sampler *source, const float *x, const float *y, int count, uint8_t *out,
                                  int taps)
{
    if (source->yuv)
        sample_blocks(source, x, y, count, out, taps, 3, true);
    else if (source->channels == 1)
        sample_blocks(source, x, y, count, out, taps, 1, false);
    else if (source->channels == 3)
        sample_blocks(source, x, y, count, out, taps, 3, false);
    else
        sample_blocks(source, x, y, count, out, taps, 4, false);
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
    if (count < 8 || !sampler_suits_vectors(source)) {
        sample_scalar(source, x, y, count, out);
        return;
    }
    sample_whole_blocks(source, x, y, count - count % 8, out);
    if (count % 8) {
        const size_t last = count - 8;
        sample_whole_blocks(source, x + last, y + last, 8, (uint8_t *)out + last * source->channels);
    }
}
