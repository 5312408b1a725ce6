/* Trying a page in a child process, where a crash or a hang must not take the run with it. */
#ifndef BATCH_TRIAL_H
#define BATCH_TRIAL_H

#include "batch/input.h"
#include "engine/engine.h"

/* Fills `verdict` if the page crashes or hangs the child; page 0 stands for opening the file. No other thread may be
 * in a decoder or a model meanwhile, since the child would inherit its locks. */
ocrprep_status trial_run(const ocrprep_engine *engine, const input *source, int number, const atomic_bool *stop,
                         ocrprep_error *verdict, ocrprep_error *error);

#endif
