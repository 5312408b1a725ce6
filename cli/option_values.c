#include "number_option.h"

#include <stdlib.h>

#include "report.h"

bool read_count_option(const char *command_name, const char *option_name, const char *text, int most, int *count)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < 0 || number > most) {
        report_usage(command_name, "--%s must be a whole number from 0 to %d", option_name, most);
        return false;
    }
    *count = (int)number;
    return true;
}
