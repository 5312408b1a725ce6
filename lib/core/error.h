/* Reporting failures. Messages start in lower case, have no full stop, and name the value and the limit. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include "ocrprep/core.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Each fills `error` and is the status to return. They are macros so that analysers see that status. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), (ocrprep_status)(status))
#define FAIL_MEMORY(error) FAIL(error, OCRPREP_NO_MEMORY, "out of memory")
/* The message, then ": " and the text of errno. */
#define FAIL_ERRNO(error, ...) (error_set_errno(error, __VA_ARGS__), OCRPREP_IO)

/* Passes a failure on. Only for functions that hold nothing to free. */
#define TRY(call)                       \
    do {                                \
        ocrprep_status tried_ = (call); \
        if (tried_ != OCRPREP_OK)       \
            return tried_;              \
    } while (0)

void error_set(ocrprep_error *error, ocrprep_status status, const char *format, ...) PRINTF_LIKE(3);
void error_set_errno(ocrprep_error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts a place, such as "labels.txt:3", and ": " before the message. */
void error_prefix(ocrprep_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Refuses a later release's flags: to ignore one would give a result that the caller did not ask for. */
static inline ocrprep_status check_flags(unsigned flags, unsigned known, ocrprep_error *error)
{
    if (flags & ~known)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "this version does not know the flags 0x%x", flags & ~known);
    return OCRPREP_OK;
}

#endif
