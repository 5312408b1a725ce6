#include "batch/ordered.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/error.h"

/* How far each thread may run ahead of a slow page. What waits is a record, without pixels. */
#define WAITING_PER_THREAD 32

typedef struct part {
    void *result;
    bool finished;
    struct part *next;
} part;

typedef struct task {
    void *item;
    bool opened, closed;
    size_t count, claimed, worked, delivered;
    part *first, **end; /* those claimed and not yet delivered */
    struct task *next;
} task;

/* The lock guards all of this, and is let go around each call of the caller's functions. */
typedef struct schedule {
    const ordered_work *work;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    task *first, **end;
    size_t waiting, limit; /* tasks and parts held */
    bool feeding, delivering, exhausted, failed;
} schedule;

static void unlock(schedule *plan)
{
    pthread_cond_broadcast(&plan->changed);
    pthread_mutex_unlock(&plan->lock);
}

static void close_if_worked(schedule *plan, task *job)
{
    if (job->worked < job->count)
        return;
    unlock(plan);
    plan->work->close(job->item);
    pthread_mutex_lock(&plan->lock);
    job->closed = true;
}

static ocrprep_status start_task(schedule *plan, ocrprep_error *error)
{
    const ordered_work *work = plan->work;
    task *job = calloc(1, sizeof *job);
    if (!job)
        return FAIL_MEMORY(error);
    plan->feeding = true;
    unlock(plan);
    ocrprep_status status = work->next(work->context, &job->item, error);
    pthread_mutex_lock(&plan->lock);
    plan->feeding = false;
    if (status != OCRPREP_OK) {
        free(job);
        plan->exhausted = true;
        return status == OCRPREP_END ? OCRPREP_OK : status;
    }
    job->end = &job->first;
    *plan->end = job;
    plan->end = &job->next;
    plan->waiting++;

    size_t count = 0;
    unlock(plan);
    status = work->open(work->context, job->item, &count, error);
    pthread_mutex_lock(&plan->lock);
    TRY(status);
    job->count = count;
    job->opened = true;
    close_if_worked(plan, job);
    return OCRPREP_OK;
}

static ocrprep_status do_part(schedule *plan, task *job, ocrprep_error *error)
{
    part *piece = calloc(1, sizeof *piece);
    if (!piece)
        return FAIL_MEMORY(error);
    *job->end = piece;
    job->end = &piece->next;
    plan->waiting++;
    size_t index = job->claimed++;
    unlock(plan);
    ocrprep_status status = plan->work->work(plan->work->context, job->item, index, &piece->result, error);
    pthread_mutex_lock(&plan->lock);
    TRY(status);
    piece->finished = true;
    job->worked++;
    close_if_worked(plan, job);
    return OCRPREP_OK;
}

static void remove_part(schedule *plan, task *job)
{
    part *piece = job->first;
    job->first = piece->next;
    if (!job->first)
        job->end = &job->first;
    job->delivered++;
    plan->waiting--;
    plan->work->free_result(piece->result);
    free(piece);
}

static void remove_task(schedule *plan)
{
    task *job = plan->first;
    while (job->first)
        remove_part(plan, job);
    plan->first = job->next;
    if (!plan->first)
        plan->end = &plan->first;
    plan->waiting--;
    plan->work->free_item(job->item);
    free(job);
}

static bool can_deliver(const schedule *plan)
{
    const task *job = plan->first;
    return job && !plan->delivering && (job->first ? job->first->finished : job->closed);
}

static ocrprep_status deliver(schedule *plan, ocrprep_error *error)
{
    task *job = plan->first;
    part *piece = job->first;
    plan->delivering = true;
    unlock(plan);
    ocrprep_status status = plan->work->deliver(plan->work->context, job->item, piece ? piece->result : NULL, error);
    pthread_mutex_lock(&plan->lock);
    plan->delivering = false;
    if (piece)
        remove_part(plan, job);
    else
        remove_task(plan);
    return status;
}

/* The earliest task that has parts to start, or NULL. *opening says whether another may soon have some. */
static task *find_unclaimed(const schedule *plan, bool *opening)
{
    for (task *job = plan->first; job; job = job->next) {
        if (job->claimed < job->count)
            return job;
        *opening |= !job->opened;
    }
    return NULL;
}

/* The first task always has room, or the others could fill the queue while they wait for it. */
static bool has_room(const schedule *plan, const task *job)
{
    return plan->waiting < plan->limit || (job && job == plan->first && job->claimed - job->delivered < plan->limit);
}

/* Returns once there is nothing left to start, which frees the thread to help with the strips of the last pages. */
static ocrprep_status serve(void *context, size_t index, ocrprep_error *error)
{
    (void)index;
    schedule *plan = context;
    ocrprep_status status = OCRPREP_OK;
    pthread_mutex_lock(&plan->lock);
    while (status == OCRPREP_OK && !plan->failed) {
        bool opening = false;
        task *job = find_unclaimed(plan, &opening);
        if (can_deliver(plan))
            status = deliver(plan, error);
        else if (job && has_room(plan, job))
            status = do_part(plan, job, error);
        else if (!job && !plan->exhausted && !plan->feeding && has_room(plan, NULL))
            status = start_task(plan, error);
        else if (!job && plan->exhausted && !opening)
            break;
        else
            pthread_cond_wait(&plan->changed, &plan->lock);
    }
    plan->failed |= status != OCRPREP_OK;
    unlock(plan);
    return status;
}

ocrprep_status ordered_run(thread_pool *pool, const ordered_work *work, ocrprep_error *error)
{
    size_t threads = (size_t)thread_pool_size(pool);
    schedule plan = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .end = &plan.first,
                     .limit = 2 * WAITING_PER_THREAD * threads};
    ocrprep_status status = parallel_for(pool, threads, serve, &plan, error);
    while (plan.first)
        remove_task(&plan);
    return status;
}
