#include "support/test.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "batch/ordered.h"
#include "core/error.h"
#include "core/memory.h"
#include "dataset/sources/names.h"
#include "ocrprep/batch.h"
#include "store/disk_table.h"

enum { ITEMS = 400, THREADS = 4, LONG_ITEM = 5, LONG_PARTS = 3000 };

/* Items are numbers, and results are the numbers of their parts. */
typedef struct numbers {
    int fed, failing_item;
    int item_due, part_due;
    bool out_of_order;
    atomic_int held, most_held;
} numbers;

static int part_count(int item)
{
    return item == LONG_ITEM ? LONG_PARTS : item % 4;
}

static void *boxed(int value)
{
    int *box = malloc(sizeof *box);
    if (box)
        *box = value;
    return box;
}

static ocrprep_status next_number(void *context, void **item, ocrprep_error *error)
{
    (void)error;
    numbers *run = context;
    if (run->fed == ITEMS)
        return OCRPREP_END;
    *item = boxed(run->fed++);
    return OCRPREP_OK;
}

static ocrprep_status open_number(void *context, void *item, size_t *count, ocrprep_error *error)
{
    (void)context, (void)error;
    if (*(int *)item == LONG_ITEM)
        usleep(30000); /* the items after it fill the queue meanwhile */
    *count = (size_t)part_count(*(int *)item);
    return OCRPREP_OK;
}

static ocrprep_status work_number(void *context, void *item, size_t part, void **result, ocrprep_error *error)
{
    numbers *run = context;
    if (*(int *)item == run->failing_item)
        return FAIL(error, OCRPREP_IO, "item %d", run->failing_item);
    if (*(int *)item == LONG_ITEM && part == 0)
        usleep(30000);
    int held = ++run->held;
    if (held > run->most_held)
        run->most_held = held;
    *result = boxed((int)part);
    return OCRPREP_OK;
}

static void close_number(void *item)
{
    (void)item;
}

static ocrprep_status deliver_number(void *context, void *item, void *result, ocrprep_error *error)
{
    (void)error;
    numbers *run = context;
    int part = result ? *(int *)result : part_count(*(int *)item);
    run->out_of_order |= *(int *)item != run->item_due || part != run->part_due;
    run->item_due += !result;
    run->part_due = result ? part + 1 : 0;
    run->held -= result != NULL;
    return OCRPREP_OK;
}

static ocrprep_status run_numbers(numbers *run, int threads)
{
    thread_pool *pool;
    assert_ok(thread_pool_new(threads, &pool, &test_error));
    ordered_work work = {run, next_number, open_number, work_number, close_number, deliver_number, free, free};
    ocrprep_status status = ordered_run(pool, &work, &test_error);
    thread_pool_free(pool);
    return status;
}

static void results_come_in_order_and_few_wait(void **state)
{
    (void)state;
    for (int threads = 1; threads <= THREADS; threads++) {
        numbers run = {.failing_item = -1};
        assert_ok(run_numbers(&run, threads));
        assert_false(run.out_of_order);
        assert_int_equal(run.item_due, ITEMS);
        assert_in_range(run.most_held, threads, 128 * threads);
    }
}

static void a_failure_ends_the_work(void **state)
{
    (void)state;
    numbers run = {.failing_item = 7};
    assert_fails(run_numbers(&run, THREADS), OCRPREP_IO, "item 7");
    assert_false(run.out_of_order);
    assert_in_range(run.item_due, 0, 7);
    assert_in_range(run.fed, 8, ITEMS - 1);
}

static void a_disk_table_keeps_its_values_as_it_grows(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    disk_table table = {".", sizeof(int)};
    uint64_t keys = 1;
    for (int i = 1; i <= COUNT; i++) {
        uint64_t key = random_next(&keys);
        assert_ok(disk_table_put(&table, key, &(int){-1}, &test_error));
        assert_ok(disk_table_put(&table, key, &i, &test_error));
    }
    keys = 1;
    for (int i = 1, value; i <= 2 * COUNT; i++) {
        assert_ok(disk_table_get(&table, random_next(&keys), &value, &test_error));
        assert_int_equal(value, i <= COUNT ? i : 0);
    }
    assert_int_equal(table.count, COUNT);
    disk_table_free(&table);
}

static bool same_name(const char *first, const char *second)
{
    source_name a, b;
    assert_ok(source_name_of_path(first, &a, &test_error));
    assert_ok(source_name_of_path(second, &b, &test_error));
    return strcmp(a.text, b.text) == 0;
}

static void dots_in_a_path_do_not_change_its_name(void **state)
{
    (void)state;
    assert_true(same_name("a/b.png", "./a//x/y/../.././b.png"));
    assert_true(same_name("b.png", "a/../b.png"));
    assert_true(same_name("/b.png", "/a/../../b.png"));
    assert_true(same_name("../../b.png", "a/../../c/../../b.png"));
    assert_false(same_name("../b.png", "b.png"));
    assert_false(same_name("../../b.png", "b.png"));
    assert_false(same_name("/b.png", "b.png"));
    assert_false(same_name("b.png", "b.jpg"));
}

static ocrprep_status stop_at_second_page(void *context, const ocrprep_page *page, ocrprep_error *error)
{
    (void)context;
    assert_non_null(ocrprep_page_error(page));
    return strcmp(ocrprep_page_source(page), "no-b") == 0 ? FAIL(error, OCRPREP_CANCELLED, "enough") : OCRPREP_OK;
}

static void a_callback_can_end_a_batch(void **state)
{
    (void)state;
    /* As from a caller that was built before the later callbacks existed. */
    ocrprep_batch_callbacks callbacks;
    memset(&callbacks, 0xff, sizeof callbacks);
    callbacks.size = offsetof(ocrprep_batch_callbacks, print);
    callbacks.page = stop_at_second_page;
    ocrprep_settings *settings = test_settings("jobs=1");
    ocrprep_batch *batch;
    assert_ok(ocrprep_batch_new(settings, &callbacks, &batch, &test_error));
    ocrprep_settings_free(settings);
    const char *const inputs[] = {"no-a", "no-b", "no-c"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_ok(ocrprep_batch_add(batch, inputs[i], &test_error));
    assert_fails(ocrprep_batch_run(batch, &test_error), OCRPREP_CANCELLED, "enough");
    assert_int_equal(ocrprep_batch_count(batch, OCRPREP_PAGES_FAILED), 2);
    assert_fails(ocrprep_batch_run(batch, &test_error), OCRPREP_BAD_ARGUMENT, "already");
    ocrprep_batch_free(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order_and_few_wait),
        cmocka_unit_test(a_failure_ends_the_work),
        cmocka_unit_test(a_disk_table_keeps_its_values_as_it_grows),
        cmocka_unit_test(dots_in_a_path_do_not_change_its_name),
        cmocka_unit_test(a_callback_can_end_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
