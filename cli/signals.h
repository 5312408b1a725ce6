/* Ending a batch in good order on SIGINT, SIGTERM and SIGHUP. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <ocrprep/batch.h>

/* From now on such a signal stops the batch. A second one, or a few seconds without an end, ends the program. */
void signals_watch(ocrprep_batch *batch);
/* If a signal came, dies of it, so that a shell's loop stops too. */
void signals_release(void);

#endif
