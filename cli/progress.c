#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define BAR_WIDTH 20
#define REDRAW_SECONDS 0.1

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

bool progress_start(progress_bar *bar)
{
    *bar = (progress_bar){.fresh_time = now()};
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void progress_show(progress_bar *bar, double share, uint64_t pages, uint64_t reused)
{
    double time = now();
    if (reused > bar->reused)
        *bar = (progress_bar){bar->drawn, time, share, pages, reused, bar->visible};
    if (bar->visible && time - bar->drawn < REDRAW_SECONDS)
        return;
    bar->drawn = time;
    bar->visible = true;

    char line[200];
    int size = 0;
    if (!isnan(share)) {
        static const char filled[BAR_WIDTH + 1] = "====================";
        size += snprintf(line, sizeof line, "[%-*.*s] %3d%%  ", BAR_WIDTH, (int)(share * BAR_WIDTH), filled,
                         (int)(100 * share));
    }
    double elapsed = fmax(time - bar->fresh_time, 1e-3);
    size += snprintf(line + size, sizeof line - size, "%llu page%s  %.1f pages/s", (unsigned long long)pages,
                     pages == 1 ? "" : "s", (double)(pages - bar->fresh_pages) / elapsed);
    if (share > bar->fresh_share) {
        long left = lround(fmin(elapsed * (1 - share) / (share - bar->fresh_share), 1e9));
        snprintf(line + size, sizeof line - size, "  %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
}

void progress_hide(progress_bar *bar)
{
    if (bar->visible)
        fputs("\r\033[K", stderr);
    bar->visible = false;
}
