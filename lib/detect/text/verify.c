#include "detect/text/verify.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "detect/text/window.h"
#include "net/builtin.h"

#define BATCH 6       /* windows given to the network at once */
#define CONTEXT 0.25f /* of a box's height, on each side, as in training */
#define SHORT 2.5f    /* text heights */

#define REACH 0.15f            /* below the least score, from where a box may still be raised */
#define SURE_IN_DOCUMENT 0.86f /* a score that needs no second opinion there: mistakes are rare, and boxes many */

/* A logit lowers a score from 0 down, and raises it from PLAINLY_TEXT up, by so much for each unit. */
#define PLAINLY_TEXT 1
#define LOSS 0.03f
#define GAIN 0.02f

typedef struct verifying {
    const ocrprep_engine *engine;
    ocrprep_view page;
    text_boxes *boxes;
    size_t *doubtful, count;
} verifying;

static bool is_doubtful(const verifying *job, bool is_document, const text_box *text)
{
    if (text->dropped || text->band.count > 0 || text_box_fills(text, job->page))
        return false;
    /* Alone, a character looks much like an icon or a speck. Its page says more about it. */
    if (is_document && (text->box.length < SHORT * text->height || text->score >= SURE_IN_DOCUMENT))
        return false;
    return text->score > job->engine->settings->shape.min_score - REACH;
}

static void correct(text_box *text, float logit)
{
    if (logit < 0) {
        text->score = fmaxf(text->score + LOSS * logit, 0);
    } else if (logit > PLAINLY_TEXT) {
        text->score += fminf(GAIN * (logit - PLAINLY_TEXT), (1 - text->score) / 2);
        text->rejected = false; /* its score alone is to decide */
    }
}

static ocrprep_status verify_windows(const verifying *job, const size_t *ids, size_t count, float *windows,
                                     ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const oriented_box *box = &job->boxes->items[ids[i]].box;
        float context = CONTEXT * box->height;
        TRY(window_cut(job->page, box_grown(box, context, context), 0.5f, windows + i * WINDOW_SIZE, error));
    }
    float logits[BATCH];
    TRY(builtin_verify(job->engine->builtin, NULL, windows, count, logits, error));
    for (size_t i = 0; i < count; i++)
        correct(&job->boxes->items[ids[i]], logits[i]);
    return OCRPREP_OK;
}

static ocrprep_status verify_batch(void *context, size_t index, ocrprep_error *error)
{
    const verifying *job = context;
    float *windows = alloc_array(BATCH * WINDOW_SIZE, sizeof *windows);
    if (!windows)
        return FAIL_MEMORY(error);
    size_t first = index * BATCH;
    ocrprep_status status = verify_windows(job, job->doubtful + first, MIN(BATCH, job->count - first), windows, error);
    free(windows);
    return status;
}

ocrprep_status verify_boxes(const ocrprep_engine *engine, ocrprep_view page, bool is_document, text_boxes *boxes,
                            ocrprep_error *error)
{
    if (!engine->settings->search.verify || !builtin_has_verifier(engine->builtin))
        return OCRPREP_OK;
    verifying job = {engine, page, boxes, alloc_array(boxes->count, sizeof *job.doubtful)};
    if (!job.doubtful)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < boxes->count; i++)
        if (is_doubtful(&job, is_document, &boxes->items[i]))
            job.doubtful[job.count++] = i;
    ocrprep_status status = parallel_for(engine->pool, (job.count + BATCH - 1) / BATCH, verify_batch, &job, error);
    free(job.doubtful);
    return status;
}
