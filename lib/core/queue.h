/* A bounded queue between threads. An item is any struct that starts with a queue_item.
 * Timeouts are in milliseconds: 0 does not wait, and a negative one waits for ever. */
#ifndef CORE_QUEUE_H
#define CORE_QUEUE_H

#include "ocrprep/queue.h"

typedef struct queue_item {
    struct queue_item *next;
} queue_item;

ocrprep_status queue_new(ocrprep_queue **queue, ocrprep_error *error);
/* `release`, unless NULL, is given each item that is left. */
void queue_free(ocrprep_queue *queue, void (*release)(queue_item *item));

/* Adds a whole chain of items, which ends in NULL, once the queue would hold no more than `depth` with them; or adds
 * none. Every call must name the same depth. A closed queue gives OCRPREP_END. */
ocrprep_status queue_put(ocrprep_queue *queue, queue_item *first, size_t depth, int timeout, ocrprep_error *error);

/* Called with the queue locked. A failure leaves the item where it is. */
typedef ocrprep_status queue_check(const queue_item *item, const void *context, ocrprep_error *error);

/* Takes the oldest item, if `check` is NULL or passes it. A closed queue gives OCRPREP_END once it is empty. */
ocrprep_status queue_take(ocrprep_queue *queue, queue_check *check, const void *context, int timeout, queue_item **item,
                          ocrprep_error *error);

#endif
