/* What `detect`, `crop`, `merge` and `review` share: a batch with its messages, closing count and exit status. */
#ifndef CLI_RUN_BATCH_H
#define CLI_RUN_BATCH_H

#include <ocrprep/batch.h>

#include "command.h"

int run_batch(const invocation *call);
int run_merge(const char *folder, bool incomplete);
int run_review(const invocation *call, const ocrprep_review_options *options);

#endif
