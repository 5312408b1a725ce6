/* Notices a decoder that does not return. A thread cannot be taken out of one, so all that it can do is tell. */
#ifndef BATCH_WATCHDOG_H
#define BATCH_WATCHDOG_H

#include "core/error.h"

typedef struct watchdog watchdog;

/* One call of a decoder. Page 0 stands for opening the file. */
typedef struct watched_call {
    const char *path;
    int page;
    double deadline;
    struct watched_call *next;
} watched_call;

/* Runs on the watchdog's own thread, once for each call that is late. */
typedef void watchdog_alarm(void *context, const watched_call *late);

ocrprep_status watchdog_new(double seconds, watchdog_alarm *alarm, void *context, watchdog **dog, ocrprep_error *error);
/* These do nothing for a NULL watchdog. */
void watchdog_enter(watchdog *dog, watched_call *call);
void watchdog_leave(watchdog *dog, watched_call *call);
void watchdog_free(watchdog *dog);

#endif
