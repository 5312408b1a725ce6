/* Does the parts of a stream of items on all threads, and delivers them in order, with few held at a time. */
#ifndef BATCH_ORDERED_H
#define BATCH_ORDERED_H

#include "core/threads.h"

/* A failure of any function ends the work. Each item comes to `free_item` and each result to `free_result`, once. */
typedef struct ordered_work {
    void *context;
    /* One call at a time. OCRPREP_END after the last item. */
    ocrprep_status (*next)(void *context, void **item, ocrprep_error *error);
    /* These three run side by side. `close` follows an item's last part, so that it can wait its turn cheaply. */
    ocrprep_status (*open)(void *context, void *item, size_t *part_count, ocrprep_error *error);
    ocrprep_status (*work)(void *context, void *item, size_t part, void **result, ocrprep_error *error);
    void (*close)(void *item);
    /* One call at a time, in order: each result of an item, and then NULL. */
    ocrprep_status (*deliver)(void *context, void *item, void *result, ocrprep_error *error);
    void (*free_item)(void *item);
    void (*free_result)(void *result);
} ordered_work;

ocrprep_status ordered_run(thread_pool *pool, const ordered_work *work, ocrprep_error *error);

#endif
