/* Telling what was meant by a name that was typed wrongly. */
#ifndef CLI_TYPOS_H
#define CLI_TYPOS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the first `length` bytes of `typed` are `name` but for one letter that is wrong, missing, extra or exchanged
 * with the next. Letter case, and _ for -, do not count. */
bool is_typo_of(const char *typed, size_t length, const char *name);

#endif
