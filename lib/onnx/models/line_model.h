/* A classifier or a recogniser, behind the batch queue. Lines of every page wait there, by their padded width, and
 * whichever thread is free runs the next batch. A line's padding is settled before that, from its own page alone, so
 * its result does not depend on the lines that it travels with. */
#ifndef ONNX_MODELS_LINE_MODEL_H
#define ONNX_MODELS_LINE_MODEL_H

#include <pthread.h>
#include <stdatomic.h>

#include "core/queue.h"
#include "core/threads.h"
#include "onnx/runtime/model.h"
#include "pipeline/lines.h"
#include "read/ctc.h"

typedef struct line_model {
    onnx_model *model;
    int height, fixed_width; /* of its input; a width of 0 is open */
    normalize_rule rule;
    bool pads_black;               /* otherwise with 0, after normalising */
    const ocrprep_pipeline *steps; /* if set, they make the input in place of the three fields above */
    size_t rows;                   /* the most in one run */
    size_t class_count;
    ocrprep_queues *queues;
    pthread_mutex_t lock;
    pthread_cond_t finished;
} line_model;

typedef struct line_job {
    queue_item link;
    ocrprep_view pixels;
    int width;     /* padded */
    frame *frames; /* the result, which the caller frees */
    size_t frame_count;
    struct job_group *group;
    ocrprep_queue *queue;
    atomic_bool taken;
} line_job;

/* For a zeroed struct whose `model` is open: takes the input's size from that, or else from `height`. */
ocrprep_status line_model_init(line_model *self, int height, int batch_size, ocrprep_error *error);
/* Runs a blank line of this width, to learn `class_count` and to find faults before any page is read. */
ocrprep_status line_model_probe(line_model *self, int width, ocrprep_error *error);
void line_model_clear(line_model *self);

/* Returns when every job has its frames, or has failed. */
ocrprep_status line_model_run(line_model *self, thread_pool *pool, line_job *jobs, size_t count, ocrprep_error *error);
/* Frees the frames and the array. */
void line_jobs_free(line_job *jobs, size_t count);

#endif
