/* JSON: read through jansson, and written straight to a buffer so that numbers keep a fixed number of decimals. */
#ifndef LABELS_SYNTAX_JSON_H
#define LABELS_SYNTAX_JSON_H

#include <jansson.h>

#include "core/buffer.h"
#include "core/polygon.h"

#define SCORE_DECIMALS 3

typedef enum json_escaping {
    ESCAPE_LEAST,
    ESCAPE_TO_ASCII, /* for readers that open the file in their locale's encoding */
    ESCAPE_KEYWORDS, /* for PPOCRLabel, which rewrites true, false and null even inside strings */
} json_escaping;

/* A quoted string. Bytes that are not UTF-8 become U+FFFD. */
void json_add_string(buffer *out, const char *text);
void json_add_escaped(buffer *out, const char *text, json_escaping escaping);
/* These two add `, "key": value`, or nothing for NULL and NAN. */
void json_add_text_field(buffer *out, const char *key, const char *text);
void json_add_number_field(buffer *out, const char *key, double value, int decimals);
/* x,y,... with no brackets */
void json_add_coordinates(buffer *out, const ocrprep_point *points, size_t count);
/* [[x,y],...] */
void json_add_points(buffer *out, const ocrprep_point *points, size_t count);

/* Every number is parsed as a real. On failure *line, unless `line` is NULL, is where the fault lies, from 1. */
ocrprep_status json_parse(const char *text, size_t size, json_t **value, size_t *line, ocrprep_error *error);
/* The same, with Jansson's decoding flags. */
ocrprep_status json_parse_with(size_t flags, const char *text, size_t size, json_t **value, size_t *line,
                               ocrprep_error *error);

typedef ocrprep_status json_visitor(void *context, const json_t *value, ocrprep_error *error);
/* Visits each line of JSON Lines. It goes on past lines that are bad data, and then fails with the first of them. */
ocrprep_status json_lines_visit(const char *text, json_visitor *visit, void *context, ocrprep_error *error);

/* NULL unless the member is a string. */
const char *json_text_at(const json_t *object, const char *key);
/* Each of these leaves its result alone if the member is absent or null, and refuses one of another type. */
ocrprep_status json_peek_text(const json_t *object, const char *key, const char **text, ocrprep_error *error);
ocrprep_status json_get_text(const json_t *object, const char *key, char **text, ocrprep_error *error);
ocrprep_status json_get_real(const json_t *object, const char *key, float *value, ocrprep_error *error);
ocrprep_status json_get_count(const json_t *object, const char *key, int *value, ocrprep_error *error);
ocrprep_status json_get_switch(const json_t *object, const char *key, bool *value, ocrprep_error *error);
ocrprep_status json_get_array(const json_t *object, const char *key, const json_t **array, ocrprep_error *error);
/* Appends [[x,y],...] or [x,y,...] to `shape`. */
ocrprep_status json_to_points(const json_t *array, polygon *shape, ocrprep_error *error);

#endif
