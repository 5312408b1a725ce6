#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define GRACE_SECONDS 3

static ocrprep_batch *_Atomic watched_batch;
static _Atomic pid_t watched_worker;
static atomic_int caught;

static void die_of_caught(void)
{
    signal(caught, SIG_DFL);
    raise(caught);
}

/* The worker dies with its parent. */
static void on_lost_patience(int unused)
{
    (void)unused;
    die_of_caught();
}

static void on_stop(int number)
{
    ocrprep_batch *batch = watched_batch;
    pid_t worker = watched_worker;
    bool is_first = atomic_exchange(&caught, number) == 0;
    if (batch) {
        ocrprep_batch_stop(batch); /* NOLINT(bugprone-signal-handler): it only sets a flag */
    } else if (worker && is_first) {
        kill(worker, number);
        signal(SIGALRM, on_lost_patience);
        alarm(GRACE_SECONDS);
    } else {
        die_of_caught();
    }
}

static void catch_stops(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], on_stop) == SIG_IGN) /* as under nohup */
            signal(numbers[i], SIG_IGN);
}

void signals_pass_on(pid_t worker)
{
    watched_worker = worker;
    catch_stops();
}

void signals_watch(ocrprep_batch *batch)
{
    watched_batch = batch;
    catch_stops();
}

void signals_release(void)
{
    watched_batch = NULL;
    watched_worker = 0;
    if (caught)
        die_of_caught();
}
