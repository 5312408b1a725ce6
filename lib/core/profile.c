#include "core/profile.h"

#include <stdio.h>
#include <time.h>

#include "core/error.h"
#include "core/memory.h"

static const char *const stage_names[STAGE_COUNT] = {
    [STAGE_START] = "start-up",      [STAGE_DECODE] = "decode", [STAGE_PREHANDLE] = "scale",
    [STAGE_DETECTOR] = "detector",   [STAGE_BOXES] = "boxes",   [STAGE_JOIN] = "fit and join",
    [STAGE_UPRIGHT] = "upright",     [STAGE_ORDER] = "order",   [STAGE_CUT] = "cut",
    [STAGE_READ] = "recognise",      [STAGE_ENCODE] = "encode", [STAGE_STORE] = "store",
    [STAGE_LAST_PASS] = "last pass",
};

double clock_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

stopwatch stopwatch_start(profile *totals)
{
    return (stopwatch){totals, clock_seconds()};
}

ocrprep_status lap(stopwatch *watch, stage done, ocrprep_status status)
{
    if (watch->totals) {
        double now = clock_seconds();
        watch->totals->nanoseconds[done] += (long long)((now - watch->last) * 1e9);
        watch->last = now;
    }
    return status;
}

static ocrprep_status add_row(const char *name, long long spent, long long total, uint64_t pages, text_list *lines,
                              ocrprep_error *error)
{
    char row[128];
    long long microseconds = spent / 1000 / (long long)MAX(pages, 1), permille = spent / MAX(total / 1000, 1);
    snprintf(row, sizeof row, "%-12s %10lld %7lld.%02lld %4lld.%lld%%", name, spent / 1000000, microseconds / 1000,
             microseconds % 1000 / 10, permille / 10, permille % 10); /* integers, which no locale changes */
    return text_list_add(lines, row, error);
}

ocrprep_status profile_describe(const profile *totals, uint64_t pages, text_list *lines, ocrprep_error *error)
{
    long long total = 0;
    for (int i = 0; i < STAGE_COUNT; i++)
        total += totals->nanoseconds[i];
    TRY(text_list_add(lines, "stage                ms  ms a page   share", error));
    for (int i = 0; i < STAGE_COUNT; i++)
        if (totals->nanoseconds[i] > total / 10000)
            TRY(add_row(stage_names[i], totals->nanoseconds[i], total, pages, lines, error));
    return add_row("all threads", total, total, pages, lines, error);
}
