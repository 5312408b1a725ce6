#include "detect/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/ink/patch.h"
#include "net/standardising.h"

#define LONG_BOX 1.5f /* in lengths of a window */

ocrprep_status window_cut(ocrprep_view image, oriented_box box, float where, float *values, ocrprep_error *error)
{
    float step = fmaxf(box.height, 1) / WINDOW_HEIGHT;
    int width = (int)CLAMP(rintf(box.length / step), 2, WINDOW_WIDTH);
    box.centre = box_to_page(&box, fmaxf(box.length - width * step, 0) * (where - 0.5f), 0);
    box.length = width * step;
    ocrprep_image *patch;
    TRY(patch_cut(image, &box, width, WINDOW_HEIGHT, &patch, error));

    /* A short patch is repeated on both sides of its place in the middle. */
    uint8_t pixels[WINDOW_SIZE] = {0};
    int start = (width - (WINDOW_WIDTH - width) / 2 % width) % width;
    for (int y = 0; y < WINDOW_HEIGHT; y++) {
        for (int x = 0, from = start; x < WINDOW_WIDTH; x += width - from, from = 0)
            memcpy(pixels + y * WINDOW_WIDTH + x, image_row(patch, y) + from, MIN(width - from, WINDOW_WIDTH - x));
    }
    ocrprep_image_free(patch);
    int sum = 0, squares = 0;
    for (int i = 0; i < WINDOW_SIZE; i++) {
        sum += pixels[i];
        squares += pixels[i] * pixels[i];
    }
    const standardising to = standardising_of(sum, squares, WINDOW_SIZE);
    for (int i = 0; i < WINDOW_SIZE; i++)
        values[i] = (pixels[i] - to.mean) * to.gain;
    return OCRPREP_OK;
}

size_t window_places(oriented_box box, float places[MOST_PLACES])
{
    places[0] = 0.5f;
    places[1] = 0;
    places[2] = 1;
    return box.length / fmaxf(box.height, 1) * WINDOW_HEIGHT / WINDOW_WIDTH > LONG_BOX ? MOST_PLACES : 1;
}

ocrprep_status judged_boxes_add(judged_boxes *boxes, oriented_box box, size_t id, ocrprep_error *error)
{
    judged_box *added = LIST_ADD(boxes);
    if (!added)
        return FAIL_MEMORY(error);
    *added = (judged_box){box, id};
    return OCRPREP_OK;
}

typedef struct judging {
    window_classifier classifier;
    window_logit which;
    ocrprep_view image;
    judged_boxes *boxes;
} judging;

static ocrprep_status judge_batch(void *context, size_t index, ocrprep_error *error)
{
    const judging *job = context;
    judged_box *boxes = job->boxes->items + index * WINDOWS_AT_ONCE;
    size_t count = MIN(WINDOWS_AT_ONCE, job->boxes->count - index * WINDOWS_AT_ONCE);
    float logits[WINDOWS_AT_ONCE], *windows = alloc_array(count, WINDOW_SIZE * sizeof *windows);
    ocrprep_status status = windows ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        status = window_cut(job->image, boxes[i].box, 0.5f, windows + i * WINDOW_SIZE, error);
    logit_lists lists = {0};
    lists.of[job->which] = logits;
    if (status == OCRPREP_OK)
        status = job->classifier.classify(job->classifier.network, windows, count, lists, error);
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        boxes[i].logit = logits[i];
    free(windows);
    return status;
}

ocrprep_status judge_boxes(window_classifier classifier, window_logit which, ocrprep_view image, thread_pool *pool,
                           judged_boxes *boxes, ocrprep_error *error)
{
    judging job = {classifier, which, image, boxes};
    return parallel_for(pool, (boxes->count + WINDOWS_AT_ONCE - 1) / WINDOWS_AT_ONCE, judge_batch, &job, error);
}

static void mirror_window(const float *window, float *mirrored)
{
    for (int y = 0; y < WINDOW_HEIGHT; y++)
        for (int x = 0; x < WINDOW_WIDTH; x++)
            mirrored[y * WINDOW_WIDTH + x] = window[y * WINDOW_WIDTH + WINDOW_WIDTH - 1 - x];
}

static ocrprep_status judge_box_closely(void *context, size_t index, ocrprep_error *error)
{
    const judging *job = context;
    judged_box *judged = &job->boxes->items[index];
    float places[MOST_PLACES], logits[2 * MOST_PLACES];
    size_t own = window_places(judged->box, places), count = job->which == LOGIT_MIRRORED ? 2 * own : own;
    float *windows = alloc_array(count, WINDOW_SIZE * sizeof *windows);
    ocrprep_status status = windows ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t i = 0; i < own && status == OCRPREP_OK; i++)
        status = window_cut(job->image, judged->box, places[i], windows + i * WINDOW_SIZE, error);
    for (size_t i = own; i < count && status == OCRPREP_OK; i++)
        mirror_window(windows + (i - own) * WINDOW_SIZE, windows + i * WINDOW_SIZE);
    logit_lists lists = {0};
    lists.of[job->which] = logits;
    if (status == OCRPREP_OK)
        status = job->classifier.classify(job->classifier.network, windows, count, lists, error);
    judged->logit = 0;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        judged->logit += (i < own ? logits[i] : -logits[i]) / count;
    free(windows);
    return status;
}

ocrprep_status judge_boxes_closely(window_classifier classifier, window_logit which, ocrprep_view image,
                                   thread_pool *pool, judged_boxes *boxes, ocrprep_error *error)
{
    return parallel_for(pool, boxes->count, judge_box_closely, &(judging){classifier, which, image, boxes}, error);
}

float mean_logit(const judged_boxes *boxes, float limit)
{
    float sum = 0;
    for (size_t i = 0; i < boxes->count; i++)
        sum += CLAMP(boxes->items[i].logit, -limit, limit);
    return sum / MAX(boxes->count, 1);
}
