/* Running another program: no shell, a time limit, and bounded output. */
#ifndef CODECS_CHILD_H
#define CODECS_CHILD_H

#include "core/buffer.h"

typedef struct child_job {
    const char *const *arguments; /* the program, looked up in PATH, then its arguments, then NULL */
    const char *package;          /* of Debian, named if the program is missing */
    int input;                    /* a descriptor for its standard input */
    double seconds;
    size_t output_limit;
} child_job;

typedef struct child_result {
    int exit_status;
    char complaints[16384]; /* the start of its standard error, in whole lines */
} child_result;

/* Appends the program's standard output to `output`. It succeeds whenever the program exits, with any status. */
ocrprep_status child_run(const child_job *job, buffer *output, child_result *result, ocrprep_error *error);

#endif
