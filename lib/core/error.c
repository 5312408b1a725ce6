#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"

/* Replaces the message with the formatted text, then ": " and `cause` if there is one. */
static void compose(ocrprep_error *error, const char *cause, const char *format, va_list arguments)
{
    char message[sizeof error->message];
    /* A very long path must not push the cause out. */
    size_t cause_size = cause ? strnlen(cause, sizeof message * 3 / 4) + strlen(": ") : 0;
    text_print(message, sizeof message - cause_size, format, arguments);
    if (cause) {
        size_t used = strlen(message);
        snprintf(message + used, sizeof message - used, ": %s", cause);
    }
    memcpy(error->message, message, sizeof message);
}

void error_set(ocrprep_error *error, ocrprep_status status, const char *format, ...)
{
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    compose(error, NULL, format, arguments);
    va_end(arguments);
}

void error_set_errno(ocrprep_error *error, const char *format, ...)
{
    if (!error)
        return;
    char space[128];
    const char *cause = strerror_r(errno, space, sizeof space);
    error->status = OCRPREP_IO;
    va_list arguments;
    va_start(arguments, format);
    compose(error, cause, format, arguments);
    va_end(arguments);
}

void error_prefix(ocrprep_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}
