/* Growing bytes. Start with {0}. A failed allocation is remembered, so a writer checks once, at its end. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include "core/error.h"

typedef struct buffer {
    char *data; /* NULL, or followed by a NUL that `size` does not count */
    size_t size, capacity;
    bool failed;
} buffer;

void buffer_add(buffer *out, const void *bytes, size_t size);
void buffer_add_text(buffer *out, const char *text);
void buffer_add_char(buffer *out, char character);
/* Not for reals, whose decimal point would follow the locale: use buffer_add_number(). */
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* Rounded to at most `decimals` places, with no zeros at the end. */
void buffer_add_number(buffer *out, double value, int decimals);
/* Adds `size` bytes for the caller to fill, and returns them; NULL on failure. */
void *buffer_extend(buffer *out, size_t size);
void buffer_truncate(buffer *out, size_t size);
/* Never NULL. */
const char *buffer_text(const buffer *out);
ocrprep_status buffer_status(const buffer *out, ocrprep_error *error);
void buffer_free(buffer *out);

#endif
