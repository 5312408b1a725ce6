/* Ascend's BatchEnqueue and Dequeue: bounded queues of tensors, first in and first out, for any number of threads. */
#ifndef OCRPREP_QUEUE_H
#define OCRPREP_QUEUE_H

#include "image.h"

/* What completes a batch that has too few items. */
typedef enum ocrprep_pad_mode {
    OCRPREP_PAD_REPLICATE = 0, /* copies of the last item */
    OCRPREP_PAD_ZERO = 1,
} ocrprep_pad_mode;

typedef struct ocrprep_queues ocrprep_queues; /* owns its queues, and finds them by name and id */
typedef struct ocrprep_queue ocrprep_queue;

OCRPREP_API ocrprep_status ocrprep_queues_new(ocrprep_queues **queues, ocrprep_error *error);
/* Frees the queues and the batches left in them. No thread may still be using one. */
OCRPREP_API void ocrprep_queues_free(ocrprep_queues *queues);
/* The queue with this name (NULL is "") and id, which is made on first use. */
OCRPREP_API ocrprep_status ocrprep_queues_get(ocrprep_queues *queues, const char *name, uint32_t id,
                                              ocrprep_queue **queue, ocrprep_error *error);

/* A timeout is in milliseconds: 0 does not wait, and a negative one waits for ever. Past it comes OCRPREP_TIMEOUT. */

/* BatchEnqueue: copies `x`, which is [n, ...], into batches of [batch_size, ...], and adds all of them or none.
 * `depth` is the most batches that the queue holds, up to 1048576, and the first call fixes it. More batches than that
 * fail at once; a closed queue gives OCRPREP_END. *count, unless NULL, gets the number of batches added. */
OCRPREP_API ocrprep_status ocrprep_enqueue(ocrprep_queue *queue, const ocrprep_tensor *x, int batch_size, int depth,
                                           ocrprep_pad_mode pad_mode, int timeout, int *count, ocrprep_error *error);

/* Dequeue: hands over the oldest batch. One of another type or shape is an error, and stays in the queue; a side of -1
 * in `shape` matches any. A closed queue gives OCRPREP_END once it is empty. *real_count, unless NULL, gets the number
 * of items that are not padding. */
OCRPREP_API ocrprep_status ocrprep_dequeue(ocrprep_queue *queue, ocrprep_type type, int rank, const int64_t *shape,
                                           int timeout, ocrprep_tensor **batch, int *real_count, ocrprep_error *error);

/* The number of batches waiting. */
OCRPREP_API size_t ocrprep_queue_length(ocrprep_queue *queue);
/* Refuses new batches, lets the others drain, and wakes every thread that waits. */
OCRPREP_API void ocrprep_queue_close(ocrprep_queue *queue);

#endif
