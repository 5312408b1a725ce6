/* Work memory that is kept between runs, so that a page costs no allocation and no page faults. */
#ifndef NET_NETWORK_MEMORY_H
#define NET_NETWORK_MEMORY_H

#include <pthread.h>
#include <stddef.h>

typedef struct work_block {
    struct work_block *next;
    size_t count;
    _Alignas(64) float floats[];
} work_block;

/* For any number of threads. Start with {.lock = PTHREAD_MUTEX_INITIALIZER}. */
typedef struct work_store {
    pthread_mutex_t lock;
    size_t least_count; /* of a new block; the part that no run uses takes only addresses */
    work_block *idle;
} work_store;

/* A block of at least `count` floats, or NULL. Release it with free() or work_store_return(). */
work_block *work_block_new(size_t count);
work_block *work_store_take(work_store *store, size_t count);
void work_store_return(work_store *store, work_block *block);
void work_store_empty(work_store *store);

#endif
