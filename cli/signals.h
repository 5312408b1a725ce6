/* Ending a batch in good order on SIGINT, SIGTERM and SIGHUP. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <ocrprep/batch.h>
#include <sys/types.h>

/* In the parent: such a signal goes on to the worker. A second one, or a few seconds without an end, kills it. */
void signals_pass_on(pid_t worker);
/* In the worker: such a signal stops the batch. Ctrl-C comes twice, from the terminal and from the parent. */
void signals_watch(ocrprep_batch *batch);
/* Ends either of those. If a signal came, dies of it, so that a shell's loop stops too. */
void signals_release(void);

#endif
