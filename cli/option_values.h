#ifndef CLI_NUMBER_OPTION_H
#define CLI_NUMBER_OPTION_H

#include <stdbool.h>

/* Reads a whole number from 0 to `most`. Wrong usage is reported, and gives false. */
bool read_count_option(const char *command_name, const char *option_name, const char *text, int most, int *count);

#endif
