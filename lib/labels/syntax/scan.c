#include "labels/syntax/scan.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/page.h"
#include "core/text.h"

const char *skip_space(const char *text)
{
    return text + strspn(text, SPACES);
}

char *trim(char *text)
{
    text += skip_space(text) - text;
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1]))
        text[--length] = 0;
    return text;
}

const char *skip_padding(const char *text)
{
    while (strncmp(text += strspn(text, " "), NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        text += strlen(NO_BREAK_SPACE);
    return text;
}

bool ends_in_no_break_space(const char *text)
{
    size_t length = strlen(text), size = strlen(NO_BREAK_SPACE);
    return length >= size && strcmp(text + length - size, NO_BREAK_SPACE) == 0;
}

char *trim_cell(char *text)
{
    text = trim(text);
    text = trim(text + (skip_padding(text) - text));
    for (; ends_in_no_break_space(text); text = trim(text))
        text[strlen(text) - strlen(NO_BREAK_SPACE)] = '\0';
    return text;
}

void use_forward_slashes(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

size_t split_at_tabs(char *line, char **fields, size_t most)
{
    size_t count = 0;
    for (; line && count < most; count++)
        fields[count] = count + 1 < most ? strsep(&line, "\t") : line;
    return count;
}

/* Whether the text is in quotes, and every quote between them is doubled. */
static bool is_quoted_cell(const char *text)
{
    size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return false;
    for (size_t i = 1; i < length - 1; i++)
        if (text[i] == '"' && (++i == length - 1 || text[i] != '"'))
            return false;
    return true;
}

bool has_doubled_quotes(const char *text)
{
    return is_quoted_cell(text) && strchr(text + 1, '"')[1] != '\0';
}

void unquote_cell(char *text)
{
    if (!is_quoted_cell(text))
        return;
    char *out = text;
    for (const char *in = text + 1; in[1]; in++) {
        in += *in == '"';
        *out++ = *in;
    }
    *out = '\0';
}

size_t split_row(char *line, char **cells, size_t most)
{
    size_t count = split_at_tabs(line, cells, most);
    bool all_quoted = is_quoted_cell(cells[0]);
    for (size_t i = 0; i < count; i++)
        if (all_quoted || has_doubled_quotes(cells[i]))
            unquote_cell(cells[i]);
    return count;
}

size_t split_cells(char *line, char separator, char **cells, size_t most)
{
    size_t count = 0;
    for (; line; count++) {
        char *end = cells[count] = line;
        bool is_quoted = *skip_padding(line) == '"', in_quotes = false;
        for (; *end &&
               (*end != separator || in_quotes || (count + 1 == most && end[strspn(end, (char[]){separator, 0})]));
             end++)
            in_quotes ^= is_quoted && *end == '"';
        line = *end && count + 1 < most ? end + 1 : NULL;
        *end = '\0';
        unquote_cell(cells[count] = trim_cell(cells[count]));
    }
    return count;
}

static const char tsv_plain[] = "\t\n\r\\", tsv_escaped[] = TSV_ESCAPES;

void tsv_add_escaped(buffer *out, const char *text)
{
    for (; text && *text; text++) {
        const char *special = strchr(tsv_plain, *text);
        if (special)
            buffer_add_char(out, '\\');
        buffer_add_char(out, special ? tsv_escaped[special - tsv_plain] : *text);
    }
}

char *tsv_unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        const char *special = in[0] == '\\' && in[1] ? strchr(tsv_escaped, in[1]) : NULL;
        in += special != NULL;
        *out++ = special ? tsv_plain[special - tsv_escaped] : *in;
    }
    *out = 0;
    return text;
}

size_t scan_numbers(const char **text, double *values, size_t most)
{
    size_t count = 0;
    for (; count < most; count++) {
        const char *start = skip_space(*text);
        if (count && *start == ',')
            start = skip_space(start + 1);
        char *end;
        double value = text_scan_real(start, &end);
        if (end == start || !isfinite(value) || !strchr(", \t\r\n;", *end))
            break;
        values[count] = CLAMP(value, -LARGEST_NUMBER, LARGEST_NUMBER);
        *text = end;
    }
    return count;
}

ocrprep_status scan_points(const char *text, polygon *shape, ocrprep_error *error)
{
    while (*(text += strspn(text, ", \t\r\n"))) {
        double pair[2];
        const char *start = text;
        if (scan_numbers(&text, pair, 2) != 2)
            return FAIL(error, OCRPREP_BAD_DATA, "\"%.20s\" is not a point of two numbers", start);
        TRY(polygon_add(shape, (ocrprep_point){pair[0], pair[1]}, error));
    }
    return OCRPREP_OK;
}

bool mentions_key(const char *text, const char *key)
{
    size_t length = strlen(key);
    text = skip_space(text);
    if (*text != '{' && *text != '[')
        return false;
    for (const char *at = strstr(text + 1, key); at; at = strstr(at + 1, key))
        if (at[-1] == '"' && at[length] == '"' && *skip_space(at + length + 1) == ':')
            return true;
    return false;
}
