#include "core/utf8.h"

#include <string.h>
#include <utf8proc.h>

int32_t utf8_next(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)*text;
    int32_t character = bytes[0];
    utf8proc_ssize_t size = character < 0x80 ? 1 : utf8proc_iterate(bytes, strnlen(*text, 4), &character);
    *text += size > 0 ? size : 1;
    return size > 0 ? character : -1;
}

const char *utf8_fault(const char *text)
{
    while (*text) {
        const char *start = text;
        if (utf8_next(&text) < 0)
            return start;
    }
    return NULL;
}

size_t utf8_length(const char *text)
{
    size_t length = 0;
    for (; *text; length++)
        utf8_next(&text);
    return length;
}
