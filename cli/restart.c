#include "restart.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define VARIABLE "OCRPREP_RESTARTED"
#define DIGITS 16
#define MAX_FUTILE_RESTARTS 10

/* What one process hands to the next, in VARIABLE. */
enum { PIECES_PRINTED, PAGES_REACHED, FUTILE_RESTARTS, FACT_COUNT };
static unsigned long long inherited[FACT_COUNT];
static char handover[sizeof VARIABLE + FACT_COUNT * (DIGITS + 1) + 1] = VARIABLE "=";

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static char **arguments, **environment;
static atomic_bool armed, leaving, printing;
static _Thread_local bool prints_here;
static atomic_ullong pieces, pages_reached;

bool restart_init(char **argv)
{
    arguments = argv;
    char *text = getenv(VARIABLE);
    for (int i = 0; text && i < FACT_COUNT; i++)
        inherited[i] = strtoull(text, &text, 16);
    unsetenv(VARIABLE);
    return text != NULL;
}

/* No printf, since this runs in a signal handler. */
static void write_handover(const unsigned long long facts[FACT_COUNT])
{
    char *at = handover + sizeof VARIABLE;
    for (int i = 0; i < FACT_COUNT; i++) {
        for (int digit = DIGITS - 1; digit >= 0; digit--)
            *at++ = "0123456789abcdef"[facts[i] >> 4 * digit & 15];
        *at++ = ' ';
    }
}

static unsigned long long larger(unsigned long long a, unsigned long long b)
{
    return a > b ? a : b;
}

void restart_now(void)
{
    unsigned long long futile = pages_reached > inherited[PAGES_REACHED] ? 0 : inherited[FUTILE_RESTARTS] + 1;
    if (!armed || futile > MAX_FUTILE_RESTARTS)
        return;
    while (atomic_exchange(&leaving, true))
        poll(NULL, 0, 1); /* another thread is at it */
    while (printing && !prints_here)
        poll(NULL, 0, 1);
    static const char notice[] = "ocrprep: a page crashed or hung the program, which starts again to get past it\n";
    (void)!write(STDERR_FILENO, notice, sizeof notice - 1);
    write_handover((unsigned long long[]){larger(pieces, inherited[PIECES_PRINTED]),
                                          larger(pages_reached, inherited[PAGES_REACHED]), futile});
    execve("/proc/self/exe", arguments, environment);
    leaving = false;
}

static void on_crash(int number)
{
    restart_now();
    signal(number, SIG_DFL);
    raise(number);
}

void restart_arm(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    environment = calloc(count + 2, sizeof *environment);
    if (!environment)
        return;
    environment[0] = handover;
    for (size_t i = 0; i < count; i++)
        environment[i + 1] = environ[i];
    armed = true;
    /* A signal that is blocked during its handler would stay blocked in the next process. */
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &action, NULL);
}

void restart_disarm(void)
{
    armed = false;
    free(environment);
    environment = NULL;
}

bool restart_begin_print(void)
{
    printing = true;
    while (leaving) {
        printing = false;
        poll(NULL, 0, 1);
        printing = true;
    }
    prints_here = true;
    return ++pieces > inherited[PIECES_PRINTED];
}

void restart_end_print(void)
{
    printing = prints_here = false;
}

void restart_note_pages(unsigned long long pages)
{
    pages_reached = pages;
}
