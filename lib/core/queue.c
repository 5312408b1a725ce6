#include "core/queue.h"

#include "core/error.h"
#include "core/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define NANOSECONDS 1000000000

struct ocrprep_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    queue_item *oldest, *newest;
    size_t length;
    size_t depth; /* 0 until something is put */
    bool closed;
};

ocrprep_status queue_new(ocrprep_queue **queue, ocrprep_error *error)
{
    *queue = alloc_array(1, sizeof **queue);
    if (!*queue)
        return FAIL_MEMORY(error);
    **queue = (ocrprep_queue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return OCRPREP_OK;
}

void queue_free(ocrprep_queue *queue, void (*release)(queue_item *item))
{
    if (!queue)
        return;
    while (release && queue->oldest) {
        queue_item *item = queue->oldest;
        queue->oldest = item->next;
        release(item);
    }
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

/* Waits, with the lock held, until the queue is closed or its length is from `least` to `most`. */
static ocrprep_status wait_for_length(ocrprep_queue *queue, size_t least, size_t most, int timeout,
                                      ocrprep_error *error)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    int64_t nanoseconds = deadline.tv_nsec + (int64_t)MAX(timeout, 0) * 1000000;
    deadline = (struct timespec){deadline.tv_sec + nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
    for (bool late = timeout == 0; !queue->closed && (queue->length < least || queue->length > most);) {
        if (late)
            return FAIL(error, OCRPREP_TIMEOUT, "the queue was still %s after %d ms", least > 0 ? "empty" : "full",
                        timeout);
        if (timeout < 0)
            pthread_cond_wait(&queue->changed, &queue->lock);
        else
            late = pthread_cond_clockwait(&queue->changed, &queue->lock, CLOCK_MONOTONIC, &deadline) != 0;
    }
    return OCRPREP_OK;
}

static ocrprep_status put_locked(ocrprep_queue *queue, queue_item *first, size_t depth, int timeout,
                                 ocrprep_error *error)
{
    size_t count = 0;
    queue_item *last = NULL;
    for (queue_item *item = first; item; item = item->next, count++)
        last = item;
    if (queue->depth != 0 && queue->depth != depth)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the queue's depth is fixed at %zu, not %zu", queue->depth, depth);
    if (count > depth)
        return FAIL(error, OCRPREP_TOO_LARGE, "%zu items cannot fit a queue of depth %zu", count, depth);
    queue->depth = depth;
    TRY(wait_for_length(queue, 0, depth - count, timeout, error));
    if (queue->closed)
        return FAIL(error, OCRPREP_END, "the queue is closed");
    if (count == 0)
        return OCRPREP_OK;
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = first;
    queue->newest = last;
    queue->length += count;
    pthread_cond_broadcast(&queue->changed);
    return OCRPREP_OK;
}

ocrprep_status queue_put(ocrprep_queue *queue, queue_item *first, size_t depth, int timeout, ocrprep_error *error)
{
    pthread_mutex_lock(&queue->lock);
    ocrprep_status status = put_locked(queue, first, depth, timeout, error);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

ocrprep_status queue_take(ocrprep_queue *queue, queue_check *check, const void *context, int timeout, queue_item **item,
                          ocrprep_error *error)
{
    *item = NULL;
    pthread_mutex_lock(&queue->lock);
    ocrprep_status status = wait_for_length(queue, 1, SIZE_MAX, timeout, error);
    if (status == OCRPREP_OK && !queue->oldest)
        status = FAIL(error, OCRPREP_END, "the queue is closed and empty");
    if (status == OCRPREP_OK && check)
        status = check(queue->oldest, context, error);
    if (status == OCRPREP_OK) {
        *item = queue->oldest;
        queue->oldest = (*item)->next;
        queue->length--;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return status;
}

size_t ocrprep_queue_length(ocrprep_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t length = queue->length;
    pthread_mutex_unlock(&queue->lock);
    return length;
}

void ocrprep_queue_close(ocrprep_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}
