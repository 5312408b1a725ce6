#include "batch/trial.h"

/* The journal cannot tell a crash from a kill by the user. A caller that watches the process can, and can start it
 * again, provided that the inputs can be read twice. */
static bool caller_judges(const ocrprep_batch *batch)
{
    return batch->callbacks.trial && walk_is_repeatable(&batch->operands, batch->settings);
}

void work_enter(ocrprep_batch *batch)
{
    pthread_rwlock_rdlock(&batch->work_lock);
}

void work_leave(ocrprep_batch *batch)
{
    if (batch->trial_announced) {
        batch->trial_announced = false;
        batch->callbacks.trial(batch->callbacks.context, NULL, 0, NULL);
    }
    pthread_rwlock_unlock(&batch->work_lock);
}

void trial_begin(ocrprep_batch *batch, const char *path, int number, bool lost_trial, ocrprep_error *verdict)
{
    pthread_rwlock_unlock(&batch->work_lock);
    pthread_rwlock_wrlock(&batch->work_lock);
    batch->trial_announced = caller_judges(batch);
    if (batch->trial_announced)
        verdict->status = batch->callbacks.trial(batch->callbacks.context, path, number, verdict);
    else if (lost_trial)
        error_set(verdict, OCRPREP_BAD_DATA, "two runs have crashed, hung or been killed on this page");
}
