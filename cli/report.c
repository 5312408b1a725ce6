#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "terminal.h"

#define LONGEST_MESSAGE 8192 /* bytes: a longest path and its cause */

static void print_line(const char *format, va_list arguments)
{
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);

    char shown[LONGEST_ESCAPE * LONGEST_MESSAGE];
    int size = (int)terminal_escape(message, strlen(message), false, shown);
    fprintf(stderr, "ocrprep: %.*s\n", size, shown);
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

int report_usage(const char *command_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'ocrprep %s%s--help'.\n", command_name ? command_name : "", command_name ? " " : "");
    return EXIT_NOT_DONE;
}
