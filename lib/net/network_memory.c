#include "net/network_memory.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/os.h"

work_block *work_block_new(size_t count)
{
    size_t size = (sizeof(work_block) + count * sizeof(float) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    work_block *block = aligned_alloc(HUGE_PAGE, size);
    if (!block)
        return NULL;
    prefer_huge_pages(block, size);
    *block = (work_block){.count = (size - sizeof *block) / sizeof(float)};
    return block;
}

work_block *work_store_take(work_store *store, size_t count)
{
    pthread_mutex_lock(&store->lock);
    work_block *block = store->idle;
    if (block)
        store->idle = block->next;
    pthread_mutex_unlock(&store->lock);
    if (block && block->count >= count)
        return block;
    free(block);
    return work_block_new(MAX(count, store->least_count));
}

void work_store_return(work_store *store, work_block *block)
{
    pthread_mutex_lock(&store->lock);
    block->next = store->idle;
    store->idle = block;
    pthread_mutex_unlock(&store->lock);
}

void work_store_empty(work_store *store)
{
    while (store->idle) {
        work_block *block = store->idle;
        store->idle = block->next;
        free(block);
    }
}
