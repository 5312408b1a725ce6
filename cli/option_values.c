#include "option_values.h"

#include <limits.h>
#include <stdlib.h>

#include "report.h"

bool read_whole_option(const invocation *call, int option, int least, int most, int *number)
{
    const char *text = call->values[option];
    if (!text)
        return true;
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most) {
        report_usage(call->command->name, "--%s: '%s' is not a whole number from %d to %d",
                     call->command->options[option].name, text, least, most);
        return false;
    }
    *number = (int)value;
    return true;
}

bool read_size_option(const invocation *call, int option, int *width, int *height)
{
    const char *text = call->values[option];
    *width = *height = 0;
    if (!text)
        return true;
    char *end;
    long across = strtol(text, &end, 10);
    long down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || down < 1 || across > INT_MAX || down > INT_MAX) {
        report_usage(call->command->name, "--%s is '%s'; it must be WIDTHxHEIGHT, such as 640x480",
                     call->command->options[option].name, text);
        return false;
    }
    *width = (int)across;
    *height = (int)down;
    return true;
}
