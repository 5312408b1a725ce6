#ifndef CORE_UTF8_H
#define CORE_UTF8_H

#include "core/buffer.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* Steps *text over one character and returns it, or over one byte that is not UTF-8 and returns -1. */
int32_t utf8_next(const char **text);
/* The first byte that is not UTF-8, or NULL. */
const char *utf8_fault(const char *text);
/* In code points, as trainers count. */
size_t utf8_length(const char *text);
void utf8_add(buffer *out, int32_t character);

#endif
