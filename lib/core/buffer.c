#include "core/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/text.h"

void *buffer_extend(buffer *out, size_t size)
{
    if (out->failed || size >= SIZE_MAX - out->size ||
        !array_reserve(&out->data, &out->capacity, out->size + size + 1, 1)) {
        out->failed = true;
        return NULL;
    }
    char *added = out->data + out->size;
    out->size += size;
    out->data[out->size] = '\0';
    return added;
}

void buffer_add(buffer *out, const void *bytes, size_t size)
{
    void *added = buffer_extend(out, size);
    if (added && size > 0)
        memcpy(added, bytes, size);
}

void buffer_add_text(buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text));
}

void buffer_add_char(buffer *out, char character)
{
    buffer_add(out, &character, 1);
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *added = buffer_extend(out, size < 0 ? SIZE_MAX : (size_t)size);
    if (!added)
        return;
    va_start(arguments, format);
    vsnprintf(added, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void buffer_add_number(buffer *out, double value, int decimals)
{
    char text[REAL_TEXT_SIZE];
    text_from_real(text, "%.*f", decimals, value);
    size_t size = strlen(text);
    if (strchr(text, '.')) {
        while (text[size - 1] == '0')
            size--;
        if (text[size - 1] == '.')
            size--;
    }
    text[size] = '\0';
    buffer_add_text(out, strcmp(text, "-0") == 0 ? "0" : text);
}

void buffer_truncate(buffer *out, size_t size)
{
    if (size < out->size) {
        out->size = size;
        out->data[size] = '\0';
    }
}

const char *buffer_text(const buffer *out)
{
    return out->data ? out->data : "";
}

ocrprep_status buffer_status(const buffer *out, ocrprep_error *error)
{
    return out->failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

void buffer_free(buffer *out)
{
    free(out->data);
    *out = (buffer){0};
}
