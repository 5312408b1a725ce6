/* Apart from the rest of utf8.h, and without utf8proc, because the built-in reader must link with libc alone. */
#include "core/utf8.h"

void utf8_add(buffer *out, int32_t character)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int rest = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_add_char(out, (char)(leads[rest] | character >> 6 * rest));
    while (rest-- > 0)
        buffer_add_char(out, (char)(0x80 | (character >> 6 * rest & 0x3F)));
}
