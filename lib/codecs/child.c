#include "codecs/child.h"

#include "core/memory.h"
#include "core/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

typedef struct child {
    const child_job *job;
    pid_t id;
    int output[2], complaints[2]; /* pipes */
    double deadline;
} child;

static void close_end(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* Returns an errno. The child leads a process group of its own, so that Ctrl-C is the caller's to handle, and does not
 * show up as a damaged page. */
static int spawn(child *process)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int streams[] = {process->job->input, process->output[WRITE_END], process->complaints[WRITE_END]};
    int failure = 0;
    for (int i = 0; i < 3 && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    char *const *arguments = (char *const *)process->job->arguments;
    if (!failure)
        failure = posix_spawnp(&process->id, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static ocrprep_status start(child *process, ocrprep_error *error)
{
    const child_job *job = process->job;
    if (pipe2(process->output, O_CLOEXEC) != 0 || pipe2(process->complaints, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, "cannot run %s", job->arguments[0]);
    errno = spawn(process);
    if (errno == ENOENT)
        return FAIL(error, OCRPREP_MISSING, "the program %s is missing; install the package %s", job->arguments[0],
                    job->package);
    if (errno != 0)
        return FAIL_ERRNO(error, "cannot run %s", job->arguments[0]);
    close_end(&process->output[WRITE_END]);
    close_end(&process->complaints[WRITE_END]);
    /* If we are killed, nobody is left to end a child that spins. */
    rlim_t seconds = (rlim_t)job->seconds + 2;
    prlimit(process->id, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
    return OCRPREP_OK;
}

/* Reads what is waiting, and closes the pipe at its end. */
static ocrprep_status read_piece(int *end, char *piece, size_t room, size_t *size, ocrprep_error *error)
{
    ssize_t got = TEMP_FAILURE_RETRY(read(*end, piece, room));
    if (got < 0)
        return FAIL_ERRNO(error, "cannot read from a child process");
    if (got == 0)
        close_end(end);
    *size = (size_t)got;
    return OCRPREP_OK;
}

static ocrprep_status collect(child *process, buffer *output, child_result *result, ocrprep_error *error)
{
    const child_job *job = process->job;
    size_t printed = 0, complained = 0, size;
    char piece[65536];
    while (process->output[READ_END] >= 0 || process->complaints[READ_END] >= 0) {
        double left = process->deadline - clock_seconds();
        if (left <= 0)
            return FAIL(error, OCRPREP_TIMEOUT, "%s took more than %g seconds", job->arguments[0], job->seconds);
        struct pollfd pipes[] = {{process->output[READ_END], POLLIN}, {process->complaints[READ_END], POLLIN}};
        if (poll(pipes, 2, (int)ceil(left * 1000)) < 0 && errno != EINTR)
            return FAIL_ERRNO(error, "cannot wait for %s", job->arguments[0]);
        if (pipes[0].revents) {
            TRY(read_piece(&process->output[READ_END], piece, sizeof piece, &size, error));
            printed += size;
            if (printed > job->output_limit)
                return FAIL(error, OCRPREP_TOO_LARGE, "%s printed more than %zu bytes", job->arguments[0],
                            job->output_limit);
            buffer_add(output, piece, size);
            TRY(buffer_status(output, error));
        }
        if (pipes[1].revents) {
            TRY(read_piece(&process->complaints[READ_END], piece, sizeof piece, &size, error));
            size = MIN(size, sizeof result->complaints - 1 - complained);
            memcpy(result->complaints + complained, piece, size);
            complained += size;
        }
    }
    char *last_end = strrchr(result->complaints, '\n');
    if (complained == sizeof result->complaints - 1 && last_end)
        last_end[1] = '\0';
    return OCRPREP_OK;
}

static ocrprep_status finish(child *process, buffer *output, child_result *result, ocrprep_error *error)
{
    ocrprep_status status = collect(process, output, result, error);
    if (status != OCRPREP_OK)
        kill(-process->id, SIGKILL);
    /* If the caller ignores SIGCHLD there is no status to have, and the output must speak for itself. */
    int ending = 0;
    while (waitpid(process->id, &ending, 0) < 0 && errno == EINTR)
        continue;
    if (status == OCRPREP_OK && WIFSIGNALED(ending))
        return FAIL(error, OCRPREP_BAD_DATA, "%s was ended by a signal (%s)", process->job->arguments[0],
                    strsignal(WTERMSIG(ending)));
    result->exit_status = WEXITSTATUS(ending);
    return status;
}

ocrprep_status child_run(const child_job *job, buffer *output, child_result *result, ocrprep_error *error)
{
    child process = {job, .output = {-1, -1}, .complaints = {-1, -1}, .deadline = clock_seconds() + job->seconds};
    *result = (child_result){0};
    ocrprep_status status = start(&process, error);
    if (status == OCRPREP_OK)
        status = finish(&process, output, result, error);
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_end(&process.output[end]);
        close_end(&process.complaints[end]);
    }
    return status;
}
