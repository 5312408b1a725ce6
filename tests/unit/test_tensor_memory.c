#include <string.h>

#include "core/error.h"
#include "core/threads.h"
#include "onnx/runtime/tensor_memory.h"
#include "support/test.h"

#define MEGABYTE ((size_t)1 << 20)

static void blocks_in_use_never_overlap(void **state)
{
    (void)state;
    struct {
        uint8_t *bytes;
        size_t size;
    } held[5] = {0};
    for (size_t turn = 0; turn < 60; turn++) {
        size_t place = turn * turn / 3 % 5;
        for (size_t at = 0; at < held[place].size; at += 4099)
            assert_int_equal(held[place].bytes[at], place + 1);
        tensor_memory_give(held[place].bytes);
        held[place].size = turn * 1234567 % (7 * MEGABYTE);
        held[place].bytes = tensor_memory_take(held[place].size);
        assert_non_null(held[place].bytes);
        assert_int_equal((uintptr_t)held[place].bytes % 64, 0);
        memset(held[place].bytes, (int)place + 1, held[place].size);
    }
    for (size_t place = 0; place < 5; place++)
        tensor_memory_give(held[place].bytes);
    tensor_memory_trim(SIZE_MAX);
}

static void a_large_block_is_made_of_freed_smaller_ones(void **state)
{
    (void)state;
    uint8_t *first = tensor_memory_take(3 * MEGABYTE), *between = tensor_memory_take(3 * MEGABYTE);
    uint8_t *second = tensor_memory_take(3 * MEGABYTE);
    memset(first, 7, 3 * MEGABYTE);
    memset(second, 7, 3 * MEGABYTE);
    tensor_memory_give(first);
    tensor_memory_give(second);
    uint8_t *large = tensor_memory_take(7 * MEGABYTE);
    for (size_t page = 0; page < 4; page++)
        assert_int_equal(large[2 * MEGABYTE * page], 7); /* a fresh page would hold 0 */
    tensor_memory_give(large);
    tensor_memory_give(between);
    tensor_memory_trim(SIZE_MAX);
    assert_null(tensor_memory_take(SIZE_MAX));
}

static ocrprep_status use_a_block(void *context, size_t index, ocrprep_error *error)
{
    (void)context;
    size_t size = (1 + index % 5) * MEGABYTE;
    uint8_t *bytes = tensor_memory_take(size);
    for (size_t at = 0; at < size; at += MEGABYTE / 2)
        bytes[at] = (uint8_t)index;
    if (index % 7 == 0)
        tensor_memory_trim(SIZE_MAX);
    bool intact = true;
    for (size_t at = 0; at < size; at += MEGABYTE / 2)
        intact &= bytes[at] == index;
    tensor_memory_give(bytes);
    return intact ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "block %zu was written over", index);
}

static void threads_share_the_blocks(void **state)
{
    (void)state;
    thread_pool *pool;
    assert_ok(thread_pool_new(4, &pool, &test_error));
    assert_ok(parallel_for(pool, 100, use_a_block, NULL, &test_error));
    thread_pool_free(pool);
    tensor_memory_trim(SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_in_use_never_overlap),
        cmocka_unit_test(a_large_block_is_made_of_freed_smaller_ones),
        cmocka_unit_test(threads_share_the_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
