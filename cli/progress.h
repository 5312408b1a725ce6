/* A progress bar on standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress_bar {
    double drawn; /* when, in seconds */
    /* How things stood after the latest page from an earlier run. Those say nothing of the rate. */
    double fresh_time, fresh_share;
    uint64_t fresh_pages, reused;
    bool visible;
} progress_bar;

/* False if standard error is no terminal that can show one. */
bool progress_start(progress_bar *bar);
/* `share` is 0 to 1, or NaN. `pages` includes those `reused`. */
void progress_show(progress_bar *bar, double share, uint64_t pages, uint64_t reused);
/* Before anything else is written to the terminal. */
void progress_hide(progress_bar *bar);

#endif
