/* Strings, and numbers in them. Nothing here depends on the locale. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include <stdarg.h>

#include "core/error.h"

/* A new string, or NULL if memory ran out. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);
/* Frees *field and stores a copy of `text`, which may be NULL. */
ocrprep_status text_replace(char **field, const char *text, ocrprep_error *error);

/* strtod() with a decimal point. */
double text_scan_real(const char *text, char **end);
/* snprintf() with a decimal point, for a `format` of "%.*f" or "%.*g". */
#define REAL_TEXT_SIZE 352 /* holds the largest double in full */
void text_from_real(char text[REAL_TEXT_SIZE], const char *format, int precision, double value);
/* vsnprintf() with a decimal point. */
void text_print(char *text, size_t size, const char *format, va_list arguments);
/* True if the whole text is one finite number. */
bool text_to_real(const char *text, double *value);
bool text_to_integer(const char *text, int64_t *value);
/* Takes true, yes, on and 1, and their opposites, in any case. */
bool text_to_switch(const char *text, bool *value);

/* To suggest a name for a misspelt one: start with {.typed = ...} and offer each right name. */
typedef struct suggestion {
    const char *typed;
    const char *best; /* NULL while none is near */
    size_t distance;
} suggestion;
void suggestion_offer(suggestion *nearest, const char *name);

/* Owned strings. Start with {0}. */
typedef struct text_list {
    char **items;
    size_t count, capacity;
} text_list;
ocrprep_status text_list_add(text_list *list, const char *text, ocrprep_error *error);
ocrprep_status text_list_printf(text_list *list, ocrprep_error *error, const char *format, ...) PRINTF_LIKE(3);
/* NULL past the last. */
const char *text_list_at(const text_list *list, size_t index);
void text_list_free(text_list *list);

#endif
