#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/memory.h"

#define LONGEST_NAME 63 /* that a suggestion is made for */

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return size < 0 ? NULL : text;
}

ocrprep_status text_replace(char **field, const char *text, ocrprep_error *error)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        return FAIL_MEMORY(error);
    free(*field);
    *field = copy;
    return OCRPREP_OK;
}

/* The C library keeps the "C" locale ready, so asking for it neither allocates nor fails. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

double text_scan_real(const char *text, char **end)
{
    locale_t previous = enter_c_locale();
    double value = strtod(text, end);
    leave_c_locale(previous);
    return value;
}

void text_from_real(char text[REAL_TEXT_SIZE], const char *format, int precision, double value)
{
    locale_t previous = enter_c_locale();
    snprintf(text, REAL_TEXT_SIZE, format, precision, value);
    leave_c_locale(previous);
}

void text_print(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    vsnprintf(text, size, format, arguments);
    leave_c_locale(previous);
}

bool text_to_real(const char *text, double *value)
{
    char *end;
    *value = text_scan_real(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool text_to_integer(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

bool text_to_switch(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

/* Levenshtein's distance, letter case aside. `b` has at most LONGEST_NAME bytes. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(suggestion *nearest, const char *name)
{
    size_t length = strlen(nearest->typed);
    if (length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(name, nearest->typed);
    if (distance <= MAX(2, length / 3) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

ocrprep_status text_list_add(text_list *list, const char *text, ocrprep_error *error)
{
    if (!array_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items))
        return FAIL_MEMORY(error);
    list->items[list->count] = strdup(text);
    if (!list->items[list->count])
        return FAIL_MEMORY(error);
    list->count++;
    return OCRPREP_OK;
}

ocrprep_status text_list_printf(text_list *list, ocrprep_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return FAIL_MEMORY(error);
    ocrprep_status status = text_list_add(list, text, error);
    free(text);
    return status;
}

const char *text_list_at(const text_list *list, size_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}
