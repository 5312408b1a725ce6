#include "support/test.h"

#include "core/image.h"
#include "ocrprep/queue.h"

#include <pthread.h>

#define THREADS 4
#define CALLS 200 /* by each producer, of two batches of one item */

static int make_queues(void **state)
{
    return ocrprep_queues_new((ocrprep_queues **)state, NULL);
}

static int free_queues(void **state)
{
    ocrprep_queues_free(*state);
    return 0;
}

static ocrprep_queue *named(void **state, const char *name, uint32_t id)
{
    ocrprep_queue *queue = NULL;
    assert_ok(ocrprep_queues_get(*state, name, id, &queue, &test_error));
    return queue;
}

/* Enqueues int32 [count], counting up from `first`. */
static ocrprep_status put(ocrprep_queue *queue, int first, int count, int batch_size, ocrprep_pad_mode pad, int timeout)
{
    int32_t values[16];
    for (int i = 0; i < count; i++)
        values[i] = first + i;
    const ocrprep_tensor x = {values, OCRPREP_INT32, 1, {count}, count};
    return ocrprep_enqueue(queue, &x, batch_size, 4, pad, timeout, NULL, &test_error);
}

static void assert_next(ocrprep_queue *queue, int real_count, const int32_t wanted[3])
{
    ocrprep_tensor *batch = NULL;
    int real = 0;
    assert_ok(ocrprep_dequeue(queue, OCRPREP_INT32, 1, (const int64_t[]){3}, 0, &batch, &real, &test_error));
    assert_memory_equal(batch->data, wanted, 3 * sizeof *wanted);
    assert_int_equal(real, real_count);
    ocrprep_tensor_free(batch);
}

static void each_call_completes_its_own_last_batch(void **state)
{
    ocrprep_queue *queue = named(state, NULL, 0);
    assert_ok(put(queue, 1, 4, 3, OCRPREP_PAD_REPLICATE, 0));
    assert_ok(put(queue, 0, 0, 3, OCRPREP_PAD_ZERO, 0));
    assert_ok(put(queue, 5, 2, 3, OCRPREP_PAD_ZERO, 0));
    assert_int_equal(ocrprep_queue_length(named(state, "", 0)), 3);
    assert_int_equal(ocrprep_queue_length(named(state, "", 1)) + ocrprep_queue_length(named(state, "other", 0)), 0);
    assert_next(queue, 3, (int32_t[]){1, 2, 3});
    assert_next(queue, 1, (int32_t[]){4, 4, 4});
    assert_next(queue, 2, (int32_t[]){5, 6, 0});
}

static void a_refused_call_changes_nothing(void **state)
{
    ocrprep_queue *queue = named(state, "refusals", 0);
    ocrprep_tensor *batch = NULL;
    const int64_t three[] = {3}, four[] = {4};
    assert_fails(ocrprep_dequeue(queue, OCRPREP_INT32, 1, three, 5, &batch, NULL, &test_error), OCRPREP_TIMEOUT,
                 "empty");
    assert_fails(put(queue, 0, 13, 3, OCRPREP_PAD_ZERO, -1), OCRPREP_TOO_LARGE, "queue_depth of 4");
    assert_ok(put(queue, 1, 9, 3, OCRPREP_PAD_ZERO, 0));
    assert_fails(put(queue, 0, 6, 3, OCRPREP_PAD_ZERO, 5), OCRPREP_TIMEOUT, "full");
    assert_fails(put(queue, 0, 1, 0, OCRPREP_PAD_ZERO, 0), OCRPREP_BAD_ARGUMENT, "batch_size");
    const ocrprep_tensor x = {(int32_t[]){1}, OCRPREP_INT32, 1, {1}, 1};
    assert_fails(ocrprep_enqueue(queue, &x, 3, 5, OCRPREP_PAD_ZERO, 0, NULL, &test_error), OCRPREP_BAD_ARGUMENT,
                 "fixed at 4");
    assert_fails(ocrprep_dequeue(queue, OCRPREP_FLOAT32, 1, three, 0, &batch, NULL, &test_error), OCRPREP_BAD_ARGUMENT,
                 "is int32 [3]; it must be float32 [3]");
    assert_fails(ocrprep_dequeue(queue, OCRPREP_INT32, 1, four, 0, &batch, NULL, &test_error), OCRPREP_BAD_ARGUMENT,
                 "[4]");
    ocrprep_queue_close(queue);
    assert_fails(put(queue, 0, 1, 3, OCRPREP_PAD_ZERO, -1), OCRPREP_END, "closed");
    assert_int_equal(ocrprep_queue_length(queue), 3);
    assert_next(queue, 3, (int32_t[]){1, 2, 3});
}

typedef struct worker {
    pthread_t thread;
    ocrprep_queue *queue;
    int index;
    int *seen;
    ocrprep_status status;
} worker;

static void *produce(void *context)
{
    worker *self = context;
    for (int i = 0; i < CALLS && self->status == OCRPREP_OK; i++)
        self->status = put(self->queue, 2 * (self->index * CALLS + i), 2, 1, OCRPREP_PAD_ZERO, -1);
    return NULL;
}

static void *consume(void *context)
{
    worker *self = context;
    ocrprep_tensor *batch = NULL;
    while (!(self->status =
                 ocrprep_dequeue(self->queue, OCRPREP_INT32, 1, (const int64_t[]){1}, -1, &batch, NULL, NULL))) {
        self->seen[*(int32_t *)batch->data]++;
        ocrprep_tensor_free(batch);
    }
    return NULL;
}

static void threads_pass_each_batch_once_and_wake_at_the_close(void **state)
{
    ocrprep_queue *queue = named(state, "threads", 0);
    int seen[2 * THREADS * CALLS] = {0};
    worker workers[2 * THREADS];
    for (int i = 0; i < 2 * THREADS; i++) {
        workers[i] = (worker){.queue = queue, .index = i, .seen = seen};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, i < THREADS ? produce : consume, &workers[i]), 0);
    }
    for (int i = 0; i < 2 * THREADS; i++) {
        if (i == THREADS)
            ocrprep_queue_close(queue);
        pthread_join(workers[i].thread, NULL);
        assert_int_equal(workers[i].status, i < THREADS ? OCRPREP_OK : OCRPREP_END);
    }
    for (int i = 0; i < 2 * THREADS * CALLS; i++)
        assert_int_equal(seen[i], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_completes_its_own_last_batch),
        cmocka_unit_test(a_refused_call_changes_nothing),
        cmocka_unit_test(threads_pass_each_batch_once_and_wake_at_the_close),
    };
    return cmocka_run_group_tests(tests, make_queues, free_queues);
}
