/* What `detect`, `crop` and `merge` share: a batch with its messages, closing count and exit status. */
#ifndef CLI_RUN_BATCH_H
#define CLI_RUN_BATCH_H

#include "command.h"

int run_batch(const invocation *call);
int run_merge(const char *folder, bool incomplete);

#endif
