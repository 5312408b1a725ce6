#include "batch/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/os.h"
#include "net/builtin.h"

#define STOP_CHECK_MILLISECONDS 100

/* SIGALRM ends the child after this many seconds; 0 for never. */
static void limit_time(double seconds)
{
    struct itimerval timer = {.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

/* The caller's handlers are not for the child, which also must not outlive its parent or leave a core file. */
static void become_plain_process(void)
{
    static const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    die_with_parent();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* A clean failure passes the trial, and comes up again in the real work. The child's exit frees everything. */
static void try_page(const ocrprep_engine *engine, const input *source, int number)
{
    const ocrprep_settings *settings = engine->settings;
    ocrprep_document *document;
    limit_time(settings->run.decode_timeout);
    if (input_open_document(source, settings, &document, NULL) != OCRPREP_OK || number == 0)
        return;
    limit_time(document_is_pdf(document) ? 0 : settings->run.decode_timeout);
    ocrprep_image *image;
    if (ocrprep_document_read_page(document, number, &image, NULL, NULL) != OCRPREP_OK)
        return;
    limit_time(0);

    /* Detection is where a page can use up the memory. Threads do not survive fork(), so ONNX Runtime cannot run. */
    ocrprep_engine alone = *engine;
    alone.pool = NULL;
    ocrprep_page *page;
    if (!source->labels && !settings->models.model && !settings->models.classifier &&
        ocrprep_page_new(source->file.path, number, &page, NULL) == OCRPREP_OK)
        ocrprep_detect(&alone, ocrprep_image_view(image), page, NULL);
}

/* Whether the child got to its end. */
static bool await_child(pid_t child, int from_child, const atomic_bool *stop, int *ending)
{
    struct pollfd ready = {from_child, POLLIN};
    while (!*stop && poll(&ready, 1, STOP_CHECK_MILLISECONDS) <= 0)
        continue;
    if (*stop)
        kill(child, SIGKILL);
    char byte;
    bool passed = !*stop && TEMP_FAILURE_RETRY(read(from_child, &byte, 1)) == 1;
    TEMP_FAILURE_RETRY(waitpid(child, ending, 0));
    return passed;
}

ocrprep_status trial_run(const ocrprep_engine *engine, const input *source, int number, const atomic_bool *stop,
                         ocrprep_error *verdict, ocrprep_error *error)
{
    /* Judging no windows waits for the thread that loads the weights, which the child will not have. */
    if (engine->builtin)
        TRY(builtin_upright(engine->builtin, NULL, NULL, 0, NULL, error));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, "cannot make a pipe");
    pid_t child = fork();
    if (child == 0) {
        /* The parent's files stay open only there, or this process would keep its journal locked. */
        int to_parent = dup2(ends[1], STDERR_FILENO + 1);
        closefrom(STDERR_FILENO + 2);
        fcntl(to_parent, F_SETFD, FD_CLOEXEC);
        become_plain_process();
        try_page(engine, source, number);
        _exit(write(to_parent, "", 1) == 1 ? 0 : 1);
    }
    ocrprep_status status = child < 0 ? FAIL_ERRNO(error, "cannot start a process") : OCRPREP_OK;
    close(ends[1]);
    int ending = 0;
    bool passed = child < 0 || await_child(child, ends[0], stop, &ending);
    close(ends[0]);
    if (passed)
        return status;
    if (*stop)
        return FAIL(error, OCRPREP_CANCELLED, "stopped");

    int cause = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    if (cause == SIGALRM)
        error_set(verdict, OCRPREP_TIMEOUT, "decoding takes longer than %s s (raise the limit with --decode-timeout)",
                  ocrprep_settings_get(engine->settings, "decode-timeout"));
    else if (cause == SIGKILL)
        error_set(verdict, OCRPREP_NO_MEMORY, "the process is killed on this page, most likely for lack of memory");
    else
        error_set(verdict, OCRPREP_BAD_DATA, "this page crashes the program (%s)", cause ? strsignal(cause) : "exit");
    return OCRPREP_OK;
}
