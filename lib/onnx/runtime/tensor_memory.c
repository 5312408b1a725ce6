#include "onnx/runtime/tensor_memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/memory.h"
#include "core/os.h"

#define LEAST_MAPPED HUGE_PAGE
#define HEADER 64 /* holds the block's number of huge pages, or 0 if it is from the heap */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char **items;
    size_t count, capacity;
} spare;

static char *map_pages(size_t count)
{
    size_t size = count * HUGE_PAGE;
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before > 0)
        munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    prefer_huge_pages(mapped + before, size);
    return mapped + before;
}

/* The pages that were freed last, if they lie in a row already. */
static char *take_row(size_t count)
{
    if (spare.count < count)
        return NULL;
    char *const *row = spare.items + spare.count - count;
    for (size_t i = 1; i < count; i++)
        if ((uintptr_t)row[i] != (uintptr_t)row[0] + i * HUGE_PAGE)
            return NULL;
    spare.count -= count;
    return row[0];
}

static char *gather_pages(size_t count)
{
    char *block = map_pages(count);
    for (size_t i = 0; block && i < count && spare.count > 0; i++, spare.count--) {
        char *page = spare.items[spare.count - 1], *place = block + i * HUGE_PAGE;
        if (!move_mapped_pages(page, place, HUGE_PAGE)) {
            munmap(block, count * HUGE_PAGE); /* the failed move may have left a hole in it */
            return map_pages(count);
        }
    }
    return block;
}

void *tensor_memory_take(size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size_t count = size < LEAST_MAPPED ? 0 : (size + HEADER + HUGE_PAGE - 1) / HUGE_PAGE;
    char *block;
    if (count == 0) {
        block = alloc_aligned(size + HEADER, 1);
    } else {
        pthread_mutex_lock(&lock);
        block = take_row(count);
        block = block ? block : gather_pages(count);
        pthread_mutex_unlock(&lock);
    }
    if (!block)
        return NULL;
    *(size_t *)block = count;
    return block + HEADER;
}

void tensor_memory_give(void *block)
{
    if (!block)
        return;
    char *start = (char *)block - HEADER;
    size_t count = *(size_t *)start;
    if (count == 0) {
        free(start);
        return;
    }
    pthread_mutex_lock(&lock);
    bool has_room = array_reserve(&spare.items, &spare.capacity, spare.count + count, sizeof *spare.items);
    for (size_t i = 0; has_room && i < count; i++)
        spare.items[spare.count++] = start + i * HUGE_PAGE;
    pthread_mutex_unlock(&lock);
    if (!has_room)
        munmap(start, count * HUGE_PAGE);
}

void tensor_memory_trim(size_t size)
{
    pthread_mutex_lock(&lock);
    for (size_t done = 0; done < size && spare.count > 0; done += HUGE_PAGE)
        munmap(spare.items[--spare.count], HUGE_PAGE);
    pthread_mutex_unlock(&lock);
}
