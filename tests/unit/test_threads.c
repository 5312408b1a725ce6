#include "core/error.h"
#include "core/memory.h"
#include "core/threads.h"
#include "support/test.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SIDE = 12, MANY = 1000 };

typedef struct grid {
    thread_pool *pool;
    int visits[SIDE][SIDE]; /* not atomic: the pool must order the tasks' writes before its return */
    ocrprep_status status;
} grid;

static ocrprep_status visit_cell(void *context, size_t column, ocrprep_error *error)
{
    (void)error;
    ((int *)context)[column]++;
    return OCRPREP_OK;
}

static ocrprep_status visit_row(void *context, size_t row, ocrprep_error *error)
{
    grid *cells = context;
    return parallel_for(cells->pool, SIDE, visit_cell, cells->visits[row], error);
}

static void *visit_grid(void *context)
{
    grid *cells = context;
    for (int round = 0; round < 20 && cells->status == OCRPREP_OK; round++)
        cells->status = parallel_for(cells->pool, SIDE, visit_row, cells, NULL);
    return NULL;
}

static void nested_loops_from_several_callers_visit_each_index_once(void **state)
{
    (void)state;
    for (int threads = 0; threads <= 5; threads++) {
        thread_pool *pool = NULL;
        if (threads > 0)
            assert_ok(thread_pool_new(threads, &pool, &test_error));
        assert_int_equal(thread_pool_size(pool), MAX(threads, 1));
        grid grids[3] = {{pool}, {pool}, {pool}};
        pthread_t callers[COUNT_OF(grids)];
        for (size_t i = 0; i < COUNT_OF(grids); i++)
            assert_int_equal(pthread_create(&callers[i], NULL, visit_grid, &grids[i]), 0);
        for (size_t i = 0; i < COUNT_OF(grids); i++) {
            pthread_join(callers[i], NULL);
            assert_int_equal(grids[i].status, OCRPREP_OK);
            for (int cell = 0; cell < SIDE * SIDE; cell++)
                assert_int_equal(grids[i].visits[cell / SIDE][cell % SIDE], 20);
        }
        thread_pool_free(pool);
    }
}

typedef struct race {
    pthread_barrier_t all_started;
    atomic_int started;
} race;

/* Returns only if the first four run at once. */
static ocrprep_status fail_together(void *context, size_t index, ocrprep_error *error)
{
    race *tasks = context;
    tasks->started++;
    if (index < 4)
        pthread_barrier_wait(&tasks->all_started);
    return FAIL(error, index == 0 ? OCRPREP_IO : OCRPREP_BAD_DATA, "index %zu", index);
}

static void the_lowest_failure_is_returned_and_no_more_start(void **state)
{
    (void)state;
    thread_pool *pool;
    assert_ok(thread_pool_new(4, &pool, &test_error));
    race tasks;
    pthread_barrier_init(&tasks.all_started, NULL, 4);
    for (int round = 0; round < 50; round++) {
        tasks.started = 0;
        assert_fails(parallel_for(pool, MANY, fail_together, &tasks, &test_error), OCRPREP_IO, "index 0");
        assert_int_equal(tasks.started, 4);
    }
    assert_int_equal(parallel_for(pool, MANY, fail_together, &tasks, NULL), OCRPREP_IO);
    assert_ok(parallel_for(pool, 0, fail_together, NULL, &test_error));
    pthread_barrier_destroy(&tasks.all_started);
    thread_pool_free(pool);
}

static ocrprep_status fail_from_seven(void *context, size_t index, ocrprep_error *error)
{
    return index < 7 ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "row %zu, column %zu", *(size_t *)context, index);
}

static ocrprep_status fail_from_row_three(void *context, size_t row, ocrprep_error *error)
{
    return row < 3 ? OCRPREP_OK : parallel_for(context, MANY, fail_from_seven, &row, error);
}

static void an_inner_failure_reaches_the_outer_caller(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 4; threads++) {
        thread_pool *pool;
        assert_ok(thread_pool_new(threads, &pool, &test_error));
        assert_fails(parallel_for(pool, MANY, fail_from_row_three, pool, &test_error), OCRPREP_BAD_DATA,
                     "row 3, column 7");
        thread_pool_free(pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_from_several_callers_visit_each_index_once),
        cmocka_unit_test(the_lowest_failure_is_returned_and_no_more_start),
        cmocka_unit_test(an_inner_failure_reaches_the_outer_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
