/* One pool runs both the pages of a batch and the strips of a page. */
#ifndef CORE_THREADS_H
#define CORE_THREADS_H

#include "ocrprep/core.h"

typedef struct thread_pool thread_pool;

/* `threads` counts the caller's own. */
ocrprep_status thread_pool_new(int threads, thread_pool **pool, ocrprep_error *error);
int thread_pool_size(const thread_pool *pool);
void thread_pool_free(thread_pool *pool);

typedef ocrprep_status parallel_task(void *context, size_t index, ocrprep_error *error);

/* Runs the task for each index below `count`, on the calling thread and on any that are idle; with a NULL pool, on the
 * caller's alone. Indexes start in order. After a failure no more start, and the lowest index's error is returned.
 * A task may call this again, and several threads may call it at once. */
ocrprep_status parallel_for(thread_pool *pool, size_t count, parallel_task *task, void *context, ocrprep_error *error);

#endif
