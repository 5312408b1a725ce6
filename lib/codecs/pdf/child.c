#include "codecs/pdf/child.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/profile.h"

static void close_end(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* Returns an errno. The child leads a process group of its own, so that Ctrl-C is the caller's to handle, and does not
 * show up as a damaged page. */
static int spawn(const char *program, const int streams[3], pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = 0;
    for (int i = 0; i < 3 && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!failure)
        failure = posix_spawn(id, program, &actions, &attributes, (char *[]){(char *)program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

ocrprep_status child_start(const char *program, int input, child *process, ocrprep_error *error)
{
    int sockets[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    pid_t id = 0;
    bool is_piped =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 && pipe2(pipe_ends, O_CLOEXEC) == 0;
    int failure = is_piped ? spawn(program, (int[]){input, sockets[1], pipe_ends[1]}, &id) : errno;
    close_end(&sockets[1]);
    close_end(&pipe_ends[1]);
    *process = (child){failure ? 0 : id, sockets[0], pipe_ends[0]};
    errno = failure;
    if (failure == ENOENT)
        return FAIL(error, OCRPREP_MISSING, "the program %s is missing", program);
    return failure ? FAIL_ERRNO(error, "cannot run %s", program) : OCRPREP_OK;
}

void child_end(child *process)
{
    close_end(&process->socket);
    close_end(&process->stderr_pipe);
    if (!process->id)
        return;
    /* A child that has closed its socket is past the point where this could change its status. */
    kill(-process->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->id, &process->ending, 0));
    process->id = 0;
}

/* Waits until the socket can be read. Whatever the child has printed by then has been taken too. */
static ocrprep_status await_socket(child *process, double deadline, ocrprep_error *error)
{
    for (;;) {
        double left = deadline - clock_seconds();
        if (left <= 0)
            return FAIL(error, OCRPREP_TIMEOUT, "a child process took too long");
        struct pollfd ends[] = {{process->socket, POLLIN}, {process->stderr_pipe, POLLIN}};
        if (poll(ends, COUNT_OF(ends), (int)ceil(left * 1000)) < 0 && errno != EINTR)
            return FAIL_ERRNO(error, "cannot wait for a child process");
        if (ends[0].revents && !ends[1].revents)
            return OCRPREP_OK;
        if (!ends[1].revents)
            continue;
        char piece[4096];
        ssize_t got = TEMP_FAILURE_RETRY(read(process->stderr_pipe, piece, sizeof piece));
        if (got < 0)
            return FAIL_ERRNO(error, "cannot read from a child process");
        if (got == 0)
            close_end(&process->stderr_pipe);
        size_t room = sizeof process->complaints - 1 - strlen(process->complaints);
        strncat(process->complaints, piece, MIN((size_t)got, room));
    }
}

static ocrprep_status receive(child *process, char *bytes, size_t size, double deadline, ocrprep_error *error)
{
    for (size_t done = 0; done < size;) {
        TRY(await_socket(process, deadline, error));
        ssize_t got = TEMP_FAILURE_RETRY(read(process->socket, bytes + done, size - done));
        if (got == 0 || (got < 0 && errno == ECONNRESET))
            return OCRPREP_END;
        if (got < 0)
            return FAIL_ERRNO(error, "cannot read from a child process");
        done += (size_t)got;
    }
    return OCRPREP_OK;
}

static ocrprep_status receive_answer(child *process, double deadline, size_t limit, buffer *answer,
                                     ocrprep_error *error)
{
    uint64_t size;
    TRY(receive(process, (char *)&size, sizeof size, deadline, error));
    if (size > limit)
        return FAIL(error, OCRPREP_TOO_LARGE, "a child process gave more than %zu bytes", limit);
    char *bytes = buffer_extend(answer, size);
    return bytes ? receive(process, bytes, size, deadline, error) : FAIL_MEMORY(error);
}

ocrprep_status child_ask(child *process, const void *request, size_t size, double seconds, size_t limit, buffer *answer,
                         ocrprep_error *error)
{
    process->complaints[0] = '\0';
    buffer_free(answer);
    /* This fails if the child has ended, and then receiving says so. */
    TEMP_FAILURE_RETRY(send(process->socket, request, size, MSG_NOSIGNAL));
    ocrprep_status status = receive_answer(process, clock_seconds() + seconds, limit, answer, error);
    if (status != OCRPREP_OK)
        child_end(process);
    return status;
}
