/* Running a plan whose sizes are all known. */
#ifndef PIPELINE_EXECUTE_H
#define PIPELINE_EXECUTE_H

#include "core/threads.h"
#include "pipeline/rows.h"

/* Makes the output a strip at a time: each operation asks the one before it for the few rows that it needs, so no
 * intermediate is ever whole. The exceptions are the input of a warp and of argmin or argmax. `pool` may be NULL. */
ocrprep_status plan_run_tiled(const plan *work, rows input, thread_pool *pool, ocrprep_tensor **output,
                              ocrprep_error *error);
/* Runs one operation after the other, each on the whole image. */
ocrprep_status plan_run_stepwise(const plan *work, rows input, ocrprep_tensor **output, ocrprep_error *error);

#endif
