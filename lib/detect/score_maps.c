#include "detect/score_maps.h"

#include "core/error.h"
#include "core/image.h"
#include "core/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK 32 /* loops of a fixed length are vectorised at -O2 */
#define LANES 8

static float sigmoids[256]; /* by logit - INT8_MIN */
static pthread_once_t sigmoids_once = PTHREAD_ONCE_INIT;

static void fill_sigmoids(void)
{
    for (int logit = INT8_MIN; logit <= INT8_MAX; logit++)
        sigmoids[logit - INT8_MIN] = 1 / (1 + exp(-(double)logit / LOGIT_STEPS));
}

static void mask_probabilities(const float *restrict row, size_t width, float threshold, uint8_t *restrict mask)
{
    size_t x = 0;
    for (; x + BLOCK <= width; x += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            mask[x + i] = row[x + i] > threshold;
    for (; x < width; x++)
        mask[x] = row[x] > threshold;
}

static void mask_logits(const int8_t *restrict row, size_t width, int8_t threshold, uint8_t *restrict mask)
{
    size_t x = 0;
    for (; x + BLOCK <= width; x += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            mask[x + i] = row[x + i] > threshold;
    for (; x < width; x++)
        mask[x] = row[x] > threshold;
}

void score_plane_mask_row(const score_plane *plane, int y, double threshold, uint8_t *mask)
{
    size_t width = plane->width;
    if (plane->probabilities) {
        mask_probabilities(plane->probabilities + y * width, width, (float)threshold, mask);
        return;
    }
    double logit = floor(LOGIT_STEPS * log(threshold / (1 - threshold)));
    if (logit < INT8_MIN)
        memset(mask, 1, width);
    else
        mask_logits(plane->logits + y * width, width, (int8_t)MIN(logit, INT8_MAX), mask);
}

ocrprep_status score_plane_spans(const score_plane *plane, double threshold, span_list *mask, ocrprep_error *error)
{
    uint8_t *row = alloc_array(plane->width, 1);
    if (!row)
        return FAIL_MEMORY(error);
    ocrprep_status status = OCRPREP_OK;
    for (int y = 0; y < plane->height && status == OCRPREP_OK; y++) {
        score_plane_mask_row(plane, y, threshold, row);
        status = spans_add_row(mask, y, row, plane->width, error);
    }
    free(row);
    return status;
}

void score_plane_read(const score_plane *plane, int x, int y, int count, float *probabilities)
{
    size_t first = (size_t)y * plane->width + x;
    if (plane->probabilities) {
        memcpy(probabilities, plane->probabilities + first, count * sizeof *probabilities);
        return;
    }
    pthread_once(&sigmoids_once, fill_sigmoids);
    for (int i = 0; i < count; i++)
        probabilities[i] = sigmoids[plane->logits[first + i] - INT8_MIN];
}

static double sum_floats(const float *values, size_t count)
{
    double lanes[LANES] = {0}, sum = 0;
    size_t x = 0;
    for (; x + LANES <= count; x += LANES) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            lanes[i] += values[x + i];
    }
    for (; x < count; x++)
        sum += values[x];
    for (size_t i = 0; i < LANES; i++)
        sum += lanes[i];
    return sum;
}

static double sum_span(const score_plane *plane, span pixels)
{
    size_t first = (size_t)pixels.y * plane->width + pixels.first, count = pixels.last - pixels.first + 1;
    if (plane->probabilities)
        return sum_floats(plane->probabilities + first, count);
    pthread_once(&sigmoids_once, fill_sigmoids);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sigmoids[plane->logits[first + i] - INT8_MIN];
    return sum;
}

double score_plane_mean(const score_plane *plane, const span_list *pixels)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < pixels->count; i++) {
        sum += sum_span(plane, pixels->items[i]);
        count += pixels->items[i].last - pixels->items[i].first + 1;
    }
    return count > 0 ? sum / count : 0;
}

/* Of the pixels from `left`, `top` up to but not including `right`, `bottom`. */
static ocrprep_status plane_to_tensor(const score_plane *plane, int left, int top, int right, int bottom,
                                      ocrprep_tensor **scores, ocrprep_error *error)
{
    int width = right - left;
    TRY(ocrprep_tensor_new(OCRPREP_FLOAT32, 2, (const int64_t[]){bottom - top, width}, scores, error));
    for (int y = top; y < bottom; y++)
        score_plane_read(plane, left, y, width, (float *)(*scores)->data + (size_t)(y - top) * width);
    return OCRPREP_OK;
}

static int map_position(double on_page, double scale, double offset, int least, int most)
{
    return (int)CLAMP(rint((on_page - offset) / scale), least, most);
}

ocrprep_status maps_page_scores(const ocrprep_maps *maps, ocrprep_tensor **scores, ocrprep_error *error)
{
    const page_mapping *to = &maps->to_page;
    int left = map_position(0, to->x_scale, to->x_offset, 0, maps->text.width - 1);
    int top = map_position(0, to->y_scale, to->y_offset, 0, maps->text.height - 1);
    int right = map_position(to->page_width, to->x_scale, to->x_offset, left + 1, maps->text.width);
    int bottom = map_position(to->page_height, to->y_scale, to->y_offset, top + 1, maps->text.height);
    return plane_to_tensor(&maps->text, left, top, right, bottom, scores, error);
}

ocrprep_status ocrprep_maps_scores(const ocrprep_maps *maps, ocrprep_tensor **scores, ocrprep_error *error)
{
    return plane_to_tensor(&maps->text, 0, 0, maps->text.width, maps->text.height, scores, error);
}

ocrprep_point ocrprep_maps_to_page(const ocrprep_maps *maps, ocrprep_point point)
{
    const page_mapping *to = &maps->to_page;
    return (ocrprep_point){point.x * to->x_scale + to->x_offset, point.y * to->y_scale + to->y_offset};
}

void ocrprep_maps_free(ocrprep_maps *maps)
{
    if (!maps)
        return;
    free(maps->text.probabilities);
    free(maps->text.logits);
    free(maps->other.probabilities);
    free(maps->other.logits);
    free(maps->direction);
    free(maps);
}
