#include "size_option.h"

#include <limits.h>
#include <stdlib.h>

#include "report.h"

bool read_size_option(const char *command_name, const char *text, int *width, int *height)
{
    *width = *height = 0;
    if (!text)
        return true;
    char *end;
    long across = strtol(text, &end, 10);
    long down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || down < 1 || across > INT_MAX || down > INT_MAX) {
        report_usage(command_name, "--size is '%s'; it must be WIDTHxHEIGHT, such as 640x480", text);
        return false;
    }
    *width = (int)across;
    *height = (int)down;
    return true;
}
