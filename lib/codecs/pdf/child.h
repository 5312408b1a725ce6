/* A child process that answers requests: no shell, a time limit, and bounded answers. One thread at a time. */
#ifndef CODECS_PDF_CHILD_H
#define CODECS_PDF_CHILD_H

#include <sys/types.h>

#include "core/buffer.h"

typedef struct child {
    pid_t id; /* 0 once it has ended */
    int socket, stderr_pipe;
    int ending;             /* then its status, as waitpid() gives it */
    char complaints[16384]; /* the start of what it printed during the latest request */
} child;

/* `input` becomes its standard input. Call child_end() also after a failure. */
ocrprep_status child_start(const char *program, int input, child *process, ocrprep_error *error);
/* An answer is its size, as a uint64_t, and then its bytes. After a failure the child has been ended; OCRPREP_END, with
 * no message, says that it ended by itself. */
ocrprep_status child_ask(child *process, const void *request, size_t size, double seconds, size_t limit, buffer *answer,
                         ocrprep_error *error);
void child_end(child *process);

#endif
