/* A second network sees each doubtful box, enlarged and straight. It lowers the scores of icons, textures and rows of
 * dashes, and raises those of near misses that are plainly text. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"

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
    const text_page *page;
    size_t *doubtful, count;
} verifying;

static bool is_doubtful(const text_page *page, bool in_document, const text_box *text)
{
    if (is_curved(text) || text_box_fills(text, page->pixels))
        return false;
    /* Alone, a character looks much like an icon or a speck. Its page tells more about it. */
    if (in_document && (text->box.length < SHORT * text->height || text->score >= SURE_IN_DOCUMENT))
        return false;
    return text->score > page->options->min_score - REACH;
}

static void correct(text_box *text, float logit)
{
    if (logit < 0) {
        text->score = fmaxf(text->score + LOSS * logit, 0);
    } else if (logit > PLAINLY_TEXT) {
        text->score += fminf(GAIN * (logit - PLAINLY_TEXT), (1 - text->score) / 2);
        text->state = BOX_KEPT; /* its score alone is to decide */
    }
}

static ocrprep_status verify_windows(const verifying *job, const size_t *ids, size_t count, float *windows,
                                     ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const oriented_box *box = &job->page->boxes.items[ids[i]].box;
        float context = CONTEXT * box->height;
        TRY(window_cut(job->page->pixels, box_grown(box, context, context), 0.5f, windows + i * WINDOW_SIZE, error));
    }
    float logits[BATCH];
    TRY(job->page->verifier.classify(job->page->verifier.network, windows, count, logits, NULL, error));
    for (size_t i = 0; i < count; i++)
        correct(&job->page->boxes.items[ids[i]], logits[i]);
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

ocrprep_status rescore_by_network(text_page *page, ocrprep_error *error)
{
    if (!page->verifier.classify)
        return OCRPREP_OK;
    verifying job = {page, alloc_array(page->boxes.count, sizeof *job.doubtful)};
    if (!job.doubtful)
        return FAIL_MEMORY(error);
    bool in_document = is_document(page);
    for (size_t i = 0; i < page->boxes.count; i++)
        if (is_doubtful(page, in_document, &page->boxes.items[i]))
            job.doubtful[job.count++] = i;
    ocrprep_status status = parallel_for(page->pool, (job.count + BATCH - 1) / BATCH, verify_batch, &job, error);
    free(job.doubtful);
    return status;
}
