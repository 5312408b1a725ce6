#include "labels/syntax/base64.h"

#include <string.h>

#include "labels/label_file.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(const void *bytes, size_t size, buffer *out)
{
    const uint8_t *in = bytes;
    for (size_t start = 0; start < size; start += 3) {
        uint32_t bits = 0;
        for (size_t i = start; i < start + 3; i++)
            bits = bits << 8 | (i < size ? in[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_add_char(out, start + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

bool base64_decode(const char *text, buffer *out)
{
    unsigned bits = 0, held = 0;
    for (; *(text = skip_space(text)) && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit)
            return false;
        bits = bits << 6 | (unsigned)(digit - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            buffer_add_char(out, (char)(bits >> held));
        }
    }
    return true;
}
