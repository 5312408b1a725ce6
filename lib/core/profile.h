/* Where a run's time goes, for --stats. */
#ifndef CORE_PROFILE_H
#define CORE_PROFILE_H

#include <stdatomic.h>

#include "core/text.h"

typedef enum stage {
    STAGE_START,
    STAGE_DECODE,
    STAGE_PREHANDLE,
    STAGE_DETECTOR,
    STAGE_BOXES,
    STAGE_JOIN,
    STAGE_UPRIGHT,
    STAGE_ORDER,
    STAGE_CUT,
    STAGE_READ,
    STAGE_ENCODE,
    STAGE_STORE,
    STAGE_LAST_PASS,
    STAGE_COUNT,
} stage;

/* Elapsed time, summed over the threads that had a page in hand. A thread that helps with another's page adds none. */
typedef struct profile {
    atomic_llong nanoseconds[STAGE_COUNT];
} profile;

typedef struct stopwatch {
    profile *totals; /* NULL where nobody asked */
    double last;
} stopwatch;

/* Since some fixed moment. */
double clock_seconds(void);

stopwatch stopwatch_start(profile *totals);
/* Counts the time since the start or the last lap. Returns `status`, so that it can wrap the call that it times. */
ocrprep_status lap(stopwatch *watch, stage done, ocrprep_status status);

/* Adds a table for people, a line for each stage that took any time to speak of. */
ocrprep_status profile_describe(const profile *totals, uint64_t pages, text_list *lines, ocrprep_error *error);

#endif
