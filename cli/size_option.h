/* Options whose value is a size, such as 640x480. */
#ifndef CLI_SIZE_OPTION_H
#define CLI_SIZE_OPTION_H

#include <stdbool.h>

/* NULL gives 0 x 0. Wrong usage is reported, and gives false. */
bool read_size_option(const char *command_name, const char *text, int *width, int *height);

#endif
