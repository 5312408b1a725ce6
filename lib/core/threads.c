#include "core/threads.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

/* One call of parallel_for(). It lives on the caller's stack, and the pool's lock guards it. */
typedef struct loop {
    parallel_task *task;
    void *context;
    size_t count, started, running;
    size_t failed_index;
    ocrprep_status status;
    ocrprep_error *error;
    struct loop *older;
} loop;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    loop *newest;
    bool closing;
    int helper_count;
    pthread_t helpers[];
};

static bool has_work(const loop *job)
{
    return job->status == OCRPREP_OK && job->started < job->count;
}

/* The oldest loop with work left, among those newer than `limit`: a whole page is better work than a strip of one. */
static loop *find_work(const thread_pool *pool, const loop *limit)
{
    loop *found = NULL;
    for (loop *job = pool->newest; job != limit; job = job->older)
        if (has_work(job))
            found = job;
    return found;
}

/* Called, and returns, with the lock held. */
static void run_next_index(thread_pool *pool, loop *job)
{
    size_t index = job->started++;
    job->running++;
    pthread_mutex_unlock(&pool->lock);
    ocrprep_error error;
    error.status = OCRPREP_OK;
    error.message[0] = '\0';
    ocrprep_status status = job->task(job->context, index, &error);
    pthread_mutex_lock(&pool->lock);

    if (status != OCRPREP_OK && index < job->failed_index) {
        job->failed_index = index;
        job->status = status;
        error_set(job->error, status, "%s", error.message);
    }
    if (--job->running == 0 && !has_work(job))
        pthread_cond_broadcast(&pool->changed);
}

static void *help(void *argument)
{
    thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        loop *job = find_work(pool, NULL);
        if (job)
            run_next_index(pool, job);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

ocrprep_status parallel_for(thread_pool *pool, size_t count, parallel_task *task, void *context, ocrprep_error *error)
{
    if (!pool || pool->helper_count == 0 || count < 2) {
        for (size_t index = 0; index < count; index++)
            TRY(task(context, index, error));
        return OCRPREP_OK;
    }

    pthread_mutex_lock(&pool->lock);
    loop own = {task, context, count, .failed_index = SIZE_MAX, .error = error, .older = pool->newest};
    pool->newest = &own;
    pthread_cond_broadcast(&pool->changed);
    while (has_work(&own) || own.running > 0) {
        /* While its last indexes run elsewhere, help with newer loops, which those may have started. */
        loop *job = has_work(&own) ? &own : find_work(pool, &own);
        if (job)
            run_next_index(pool, job);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    loop **link = &pool->newest;
    while (*link != &own)
        link = &(*link)->older;
    *link = own.older;
    pthread_mutex_unlock(&pool->lock);
    return own.status; /* NOLINT(clang-analyzer-core.StackAddressEscape): unlinked just above */
}

ocrprep_status thread_pool_new(int threads, thread_pool **pool, ocrprep_error *error)
{
    *pool = NULL;
    thread_pool *made = calloc(1, sizeof *made + (size_t)MAX(threads, 1) * sizeof(pthread_t));
    if (!made)
        return FAIL_MEMORY(error);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    for (; made->helper_count < threads - 1; made->helper_count++) {
        if (pthread_create(&made->helpers[made->helper_count], NULL, help, made) != 0) {
            thread_pool_free(made);
            return FAIL(error, OCRPREP_NO_MEMORY, "cannot start %d threads (ask for fewer with --jobs)", threads);
        }
    }
    *pool = made;
    return OCRPREP_OK;
}

int thread_pool_size(const thread_pool *pool)
{
    return pool ? pool->helper_count + 1 : 1;
}

void thread_pool_free(thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
