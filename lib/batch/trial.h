/* Finding the page that ends the process. Several pages were in hand when it ended, so the next run does each of those
 * on trial: alone, while the other threads wait. A page that ends the process even then is the cause, and fails. */
#ifndef BATCH_TRIAL_H
#define BATCH_TRIAL_H

#include "batch/batch.h"

/* These two surround the opening of each file and the work on each page. */
void work_enter(ocrprep_batch *batch);
void work_leave(ocrprep_batch *batch);

/* Between those: waits until no other thread works, and keeps it so. Fills `verdict` if the page must fail untried.
 * Page 0 stands for opening the file. `lost_trial`: by the journal, a process has ended during a trial of this page. */
void trial_begin(ocrprep_batch *batch, const char *path, int number, bool lost_trial, ocrprep_error *verdict);

#endif
