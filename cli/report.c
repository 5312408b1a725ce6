#include "report.h"

#include <stdarg.h>
#include <stdio.h>

#include "command.h"

#define LONGEST_MESSAGE 8192 /* bytes: a longest path and its cause */

static void print_line(const char *format, va_list arguments)
{
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);

    char shown[4 * LONGEST_MESSAGE];
    int size = 0;
    for (const char *at = message; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '\n' || byte == '\t' || byte == '\r')
            size += snprintf(shown + size, 3, "\\%c", byte == '\n' ? 'n' : byte == '\t' ? 't' : 'r');
        else if (byte < ' ' || byte == 0x7f)
            size += snprintf(shown + size, 5, "\\x%02x", byte);
        else
            shown[size++] = *at;
    }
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
