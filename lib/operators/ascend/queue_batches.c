/* The public face of the queue: named queues of tensor batches. */
#include "core/queue.h"

#include "core/memory.h"
#include "core/text.h"
#include "operators/ascend/tensor_check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DEPTH 1048576

typedef struct named_queue {
    char *name;
    uint32_t id;
    ocrprep_queue *queue;
} named_queue;

struct ocrprep_queues {
    pthread_mutex_t lock;
    named_queue *items;
    size_t count, capacity;
};

typedef struct queued_batch {
    queue_item link;
    ocrprep_tensor *tensor;
    int real_count;
} queued_batch;

static void release_batch(queue_item *item)
{
    ocrprep_tensor_free(((queued_batch *)item)->tensor);
    free(item);
}

ocrprep_status ocrprep_queues_new(ocrprep_queues **queues, ocrprep_error *error)
{
    *queues = alloc_array(1, sizeof **queues);
    if (!*queues)
        return FAIL_MEMORY(error);
    **queues = (ocrprep_queues){PTHREAD_MUTEX_INITIALIZER};
    return OCRPREP_OK;
}

void ocrprep_queues_free(ocrprep_queues *queues)
{
    if (!queues)
        return;
    for (size_t i = 0; i < queues->count; i++) {
        free(queues->items[i].name);
        queue_free(queues->items[i].queue, release_batch);
    }
    pthread_mutex_destroy(&queues->lock);
    free(queues->items);
    free(queues);
}

static ocrprep_status get_locked(ocrprep_queues *queues, const char *name, uint32_t id, ocrprep_queue **queue,
                                 ocrprep_error *error)
{
    for (size_t i = 0; i < queues->count; i++)
        if (queues->items[i].id == id && strcmp(queues->items[i].name, name) == 0) {
            *queue = queues->items[i].queue;
            return OCRPREP_OK;
        }
    named_queue added = {strdup(name), id};
    if (!added.name || !array_reserve(&queues->items, &queues->capacity, queues->count + 1, sizeof added) ||
        queue_new(&added.queue, error) != OCRPREP_OK) {
        free(added.name);
        return FAIL_MEMORY(error);
    }
    queues->items[queues->count++] = added;
    *queue = added.queue;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_queues_get(ocrprep_queues *queues, const char *name, uint32_t id, ocrprep_queue **queue,
                                  ocrprep_error *error)
{
    *queue = NULL;
    pthread_mutex_lock(&queues->lock);
    ocrprep_status status = get_locked(queues, name ? name : "", id, queue, error);
    pthread_mutex_unlock(&queues->lock);
    return status;
}

static size_t item_bytes(const ocrprep_tensor *x)
{
    return x->shape[0] > 0 ? x->count / x->shape[0] * ocrprep_type_size(x->type) : 0;
}

static ocrprep_status check_enqueue(const ocrprep_tensor *x, int batch_size, int depth, ocrprep_pad_mode pad_mode,
                                    ocrprep_error *error)
{
    if (!x || x->rank == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "x needs an axis along which its items lie");
    if (batch_size < 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "batch_size is %d; it must be at least 1", batch_size);
    if (depth < 1 || depth > MOST_DEPTH)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "queue_depth is %d; it must be from 1 to %d", depth, MOST_DEPTH);
    if (pad_mode != OCRPREP_PAD_REPLICATE && pad_mode != OCRPREP_PAD_ZERO)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is no pad_mode", pad_mode);
    if (x->shape[0] > (int64_t)batch_size * depth)
        return FAIL(error, OCRPREP_TOO_LARGE, "%lld items in batches of %d cannot fit a queue_depth of %d",
                    (long long)x->shape[0], batch_size, depth);
    if ((double)item_bytes(x) * batch_size > INT32_MAX)
        return FAIL(error, OCRPREP_TOO_LARGE, "a batch of %d would pass the limit of %d bytes", batch_size, INT32_MAX);
    return OCRPREP_OK;
}

static ocrprep_status fill_batch(const ocrprep_tensor *x, int64_t first, int batch_size, ocrprep_pad_mode pad_mode,
                                 queued_batch *batch, ocrprep_error *error)
{
    int64_t shape[OCRPREP_MAX_RANK];
    memcpy(shape, x->shape, sizeof shape);
    shape[0] = batch_size;
    TRY(ocrprep_tensor_new(x->type, x->rank, shape, &batch->tensor, error));
    batch->real_count = (int)MIN(x->shape[0] - first, batch_size);
    size_t size = item_bytes(x), filled = size * batch->real_count;
    uint8_t *bytes = batch->tensor->data;
    memcpy(bytes, (const uint8_t *)x->data + first * size, filled);
    for (; pad_mode == OCRPREP_PAD_REPLICATE && filled < size * batch_size; filled += size)
        memcpy(bytes + filled, bytes + filled - size, size);
    return OCRPREP_OK;
}

ocrprep_status ocrprep_enqueue(ocrprep_queue *queue, const ocrprep_tensor *x, int batch_size, int depth,
                               ocrprep_pad_mode pad_mode, int timeout, int *count, ocrprep_error *error)
{
    TRY(check_enqueue(x, batch_size, depth, pad_mode, error));
    int batches = (int)((x->shape[0] + batch_size - 1) / batch_size);
    queue_item *chain = NULL;
    ocrprep_status status = OCRPREP_OK;
    for (int64_t i = batches - 1; i >= 0 && status == OCRPREP_OK; i--) {
        queued_batch *batch = alloc_zeroed(1, sizeof *batch);
        status = batch ? fill_batch(x, i * batch_size, batch_size, pad_mode, batch, error) : FAIL_MEMORY(error);
        if (batch) {
            batch->link.next = chain;
            chain = &batch->link;
        }
    }
    if (status == OCRPREP_OK)
        status = queue_put(queue, chain, depth, timeout, error);
    while (status != OCRPREP_OK && chain) {
        queue_item *unused = chain;
        chain = chain->next;
        release_batch(unused);
    }
    if (count)
        *count = status == OCRPREP_OK ? batches : 0;
    return status;
}

typedef struct wanted_batch {
    ocrprep_type type;
    int rank;
    const int64_t *shape;
} wanted_batch;

static ocrprep_status check_batch(const queue_item *item, const void *context, ocrprep_error *error)
{
    const wanted_batch *wanted = context;
    return tensor_expect(((const queued_batch *)item)->tensor, "the next batch", wanted->type, wanted->rank,
                         wanted->shape, error);
}

ocrprep_status ocrprep_dequeue(ocrprep_queue *queue, ocrprep_type type, int rank, const int64_t *shape, int timeout,
                               ocrprep_tensor **batch, int *real_count, ocrprep_error *error)
{
    *batch = NULL;
    if (ocrprep_type_size(type) == 0 || rank < 1 || rank > OCRPREP_MAX_RANK || !shape)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a batch needs a type and a shape of 1 to %d sides", OCRPREP_MAX_RANK);
    queue_item *item = NULL;
    TRY(queue_take(queue, check_batch, &(wanted_batch){type, rank, shape}, timeout, &item, error));
    *batch = ((queued_batch *)item)->tensor;
    if (real_count)
        *real_count = ((queued_batch *)item)->real_count;
    free(item);
    return OCRPREP_OK;
}
