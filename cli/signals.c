#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define GRACE_SECONDS 3

static ocrprep_batch *_Atomic watched;
static atomic_int caught;

static void die_of_caught(int unused)
{
    (void)unused;
    signal(caught, SIG_DFL);
    raise(caught);
}

static void on_stop(int number)
{
    ocrprep_batch *batch = watched;
    if (atomic_exchange(&caught, number) != 0 || !batch) {
        die_of_caught(0);
        return;
    }
    ocrprep_batch_stop(batch); /* NOLINT(bugprone-signal-handler): it only sets a flag */
    signal(SIGALRM, die_of_caught);
    alarm(GRACE_SECONDS);
}

void signals_watch(ocrprep_batch *batch)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    watched = batch;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], on_stop) == SIG_IGN) /* as under nohup */
            signal(numbers[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write like any other */
}

void signals_release(void)
{
    watched = NULL;
    if (caught)
        die_of_caught(0);
}
