/* Reading the values of a command's own options. Each reports wrong usage, and then gives false. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "command.h"

/* A whole number from `least` to `most`. An option that has no value leaves *number alone. */
bool read_whole_option(const invocation *call, int option, int least, int most, int *number);
/* Such as 640x480. An option that has no value gives 0 x 0. */
bool read_size_option(const invocation *call, int option, int *width, int *height);

#endif
