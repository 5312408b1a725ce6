/* Rewrites that save work and leave every bit of the result as it was. */
#ifndef PIPELINE_FUSE_H
#define PIPELINE_FUSE_H

#include "pipeline/step.h"

/* ultra-infer's three passes, repeated until none applies, on steps that have been checked. Each fusion adds a line to
 * `log`, which may be NULL. */
void fuse_steps(step_list *steps, buffer *log);

/* A plan starts by bringing the view's channels to those that the steps expect. This puts that off while the pixels
 * only move, and drops it if a normalisation can pick the channels: a grey page is resized as one channel. */
void fuse_input_channels(plan *work);

#endif
