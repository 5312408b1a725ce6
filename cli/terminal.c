#include "terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PIECE 4096

static bool is_terminal;
static FILE *held; /* what the library has printed for a terminal */

static bool is_continuation(unsigned char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The size of the UTF-8 character of several bytes that starts here, or 0. */
static size_t long_character_size(const unsigned char *text, size_t size)
{
    size_t wanted = text[0] < 0xC2 || text[0] > 0xF4 ? 0 : text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < wanted; i++)
        if (i >= size || !is_continuation(text[i]))
            return 0;
    bool is_overlong = wanted > 2 && ((text[0] == 0xE0 && text[1] < 0xA0) || (text[0] == 0xF0 && text[1] < 0x90));
    return is_overlong ? 0 : wanted;
}

size_t terminal_escape(const char *text, size_t size, bool keeps_layout, char *shown)
{
    char *out = shown;
    for (const unsigned char *at = (const unsigned char *)text, *end = at + size; at < end;) {
        size_t length = long_character_size(at, (size_t)(end - at));
        bool is_layout = *at == '\n' || *at == '\t';
        if (length == 2 && at[0] == 0xC2 && at[1] < 0xA0) /* the second block of controls; this form is JSON's too */
            out += sprintf(out, "\\u%04x", at[1]);
        else if (length > 0)
            out = mempcpy(out, at, length);
        else if ((is_layout && !keeps_layout) || *at == '\r')
            out += sprintf(out, "\\%c", *at == '\n' ? 'n' : *at == '\t' ? 't' : 'r');
        else if ((*at < ' ' && !is_layout) || (*at >= 0x7F && *at < 0xA0))
            out += sprintf(out, *at == 0x7F ? "\\u%04x" : "\\x%02x", *at);
        else
            *out++ = (char)*at;
        at += length > 0 ? length : 1;
    }
    return (size_t)(out - shown);
}

static int write_all(const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes + done, size - done));
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    return 0;
}

int terminal_write(const void *bytes, size_t size)
{
    if (!is_terminal)
        return write_all(bytes, size);
    int failure = 0;
    for (const char *text = bytes; size > 0 && !failure;) {
        size_t part = size < PIECE ? size : PIECE;
        while (part < size && part > PIECE - 3 && is_continuation((unsigned char)text[part]))
            part--;
        char shown[LONGEST_ESCAPE * PIECE + 1];
        failure = write_all(shown, terminal_escape(text, part, true, shown));
        text += part;
        size -= part;
    }
    return failure;
}

static ssize_t write_for_stdio(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    errno = terminal_write(bytes, size);
    return errno ? 0 : (ssize_t)size;
}

void terminal_guard(void)
{
    static char line[1 << 16];
    is_terminal = isatty(STDOUT_FILENO);
    FILE *guarded = is_terminal ? fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_for_stdio}) : NULL;
    if (guarded && setvbuf(guarded, line, _IOLBF, sizeof line) == 0)
        stdout = guarded;
}

int terminal_descriptor(void)
{
    if (is_terminal && !held)
        held = tmpfile();
    return !is_terminal ? STDOUT_FILENO : held ? fileno(held) : -1;
}

void terminal_flush(void)
{
    if (!held)
        return;
    rewind(held);
    for (int byte; (byte = getc(held)) != EOF;)
        putchar(byte);
    fclose(held);
    held = NULL;
}
