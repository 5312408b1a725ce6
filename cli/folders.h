/* Folders that a command writes into by itself. */
#ifndef CLI_FOLDERS_H
#define CLI_FOLDERS_H

#include <stdbool.h>

/* Like `mkdir -p`. On failure, errno has the cause. */
bool make_folders(const char *path);

#endif
