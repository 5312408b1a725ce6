#include "labels/syntax/json.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/page.h"
#include "core/utf8.h"

static void add_code(buffer *out, int32_t character)
{
    if (character < 0x10000) {
        buffer_printf(out, "\\u%04x", character);
    } else {
        character -= 0x10000;
        buffer_printf(out, "\\u%04x\\u%04x", 0xD800 + (character >> 10), 0xDC00 + (character & 0x3FF));
    }
}

static bool starts_keyword(const char *text)
{
    return strncmp(text, "true", 4) == 0 || strncmp(text, "false", 5) == 0 || strncmp(text, "null", 4) == 0;
}

void json_add_escaped(buffer *out, const char *text, json_escaping escaping)
{
    static const char plain[] = "\"\\\n\r\t", escaped[] = "\"\\nrt";
    buffer_add_char(out, '"');
    while (*text) {
        const char *start = text;
        int32_t character = utf8_next(&text);
        const char *special = character > 0 && character < 0x80 ? strchr(plain, character) : NULL;
        /* \n and \t are left out for PPOCRLabel: with the letters after them they can spell null and true. */
        if (special && !(escaping == ESCAPE_KEYWORDS && character < ' ')) {
            buffer_add_char(out, '\\');
            buffer_add_char(out, escaped[special - plain]);
        } else if (character < 0) {
            buffer_add_text(out, escaping == ESCAPE_TO_ASCII ? "\\ufffd" : UTF8_REPLACEMENT);
        } else if (character < ' ' || (escaping == ESCAPE_TO_ASCII && character > '~') ||
                   (escaping == ESCAPE_KEYWORDS && starts_keyword(start))) {
            add_code(out, character);
        } else {
            buffer_add(out, start, text - start);
        }
    }
    buffer_add_char(out, '"');
}

void json_add_string(buffer *out, const char *text)
{
    json_add_escaped(out, text, ESCAPE_LEAST);
}

void json_add_text_field(buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_printf(out, ", \"%s\": ", key);
    json_add_string(out, text);
}

void json_add_number_field(buffer *out, const char *key, double value, int decimals)
{
    if (!isfinite(value))
        return;
    buffer_printf(out, ", \"%s\": ", key);
    buffer_add_number(out, value, decimals);
}

void json_add_coordinates(buffer *out, const ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? "," : "");
        buffer_add_number(out, points[i].x, POINT_DECIMALS);
        buffer_add_char(out, ',');
        buffer_add_number(out, points[i].y, POINT_DECIMALS);
    }
}

void json_add_points(buffer *out, const ocrprep_point *points, size_t count)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ",[" : "[");
        json_add_coordinates(out, &points[i], 1);
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, ']');
}

ocrprep_status json_parse_with(size_t flags, const char *text, size_t size, json_t **value, size_t *line,
                               ocrprep_error *error)
{
    json_error_t fault;
    errno = 0;
    *value = json_loadb(text, size, flags, &fault);
    if (*value)
        return OCRPREP_OK;
    if (errno == ENOMEM) /* Jansson blames the text for that too */
        return FAIL_MEMORY(error);
    if (line)
        *line = MAX(fault.line, 1);
    return FAIL(error, OCRPREP_BAD_DATA, "not valid JSON: %s", fault.text);
}

ocrprep_status json_parse(const char *text, size_t size, json_t **value, size_t *line, ocrprep_error *error)
{
    return json_parse_with(JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, text, size, value, line, error);
}

ocrprep_status json_lines_visit(const char *text, json_visitor *visit, void *context, ocrprep_error *error)
{
    ocrprep_status first = OCRPREP_OK;
    for (size_t number = 1, size; *text; number++, text += size + (text[size] == '\n')) {
        size = strcspn(text, "\n");
        if (strspn(text, " \t\r") == size)
            continue;
        json_t *value = NULL;
        ocrprep_error fault;
        ocrprep_status status = json_parse(text, size, &value, NULL, &fault);
        if (status == OCRPREP_OK)
            status = visit(context, value, &fault);
        json_decref(value);
        if (status != OCRPREP_OK && status != OCRPREP_BAD_DATA)
            return FAIL(error, status, "%s", fault.message);
        if (status != OCRPREP_OK && first == OCRPREP_OK)
            first = FAIL(error, status, "line %zu: %s", number, fault.message);
    }
    return first;
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* *value is NULL if the member is absent or null. */
static ocrprep_status get_member(const json_t *object, const char *key, json_type type, const char *type_name,
                                 const json_t **value, ocrprep_error *error)
{
    *value = json_object_get(object, key);
    if (json_is_null(*value))
        *value = NULL;
    if (*value && json_typeof(*value) != type)
        return FAIL(error, OCRPREP_BAD_DATA, "\"%s\" is not %s", key, type_name);
    return OCRPREP_OK;
}

static float to_float(const json_t *number)
{
    return CLAMP(json_number_value(number), -LARGEST_NUMBER, LARGEST_NUMBER);
}

ocrprep_status json_peek_text(const json_t *object, const char *key, const char **text, ocrprep_error *error)
{
    const json_t *value;
    TRY(get_member(object, key, JSON_STRING, "a string", &value, error));
    if (value)
        *text = json_string_value(value);
    return OCRPREP_OK;
}

ocrprep_status json_get_text(const json_t *object, const char *key, char **text, ocrprep_error *error)
{
    const char *value = NULL;
    TRY(json_peek_text(object, key, &value, error));
    return value ? text_replace(text, value, error) : OCRPREP_OK;
}

ocrprep_status json_get_real(const json_t *object, const char *key, float *value, ocrprep_error *error)
{
    const json_t *number;
    TRY(get_member(object, key, JSON_REAL, "a number", &number, error));
    if (number)
        *value = to_float(number);
    return OCRPREP_OK;
}

ocrprep_status json_get_count(const json_t *object, const char *key, int *value, ocrprep_error *error)
{
    const json_t *number;
    TRY(get_member(object, key, JSON_REAL, "a number", &number, error));
    if (!number)
        return OCRPREP_OK;
    double count = json_number_value(number);
    if (count < 0 || count > INT_MAX || count != floor(count))
        return FAIL(error, OCRPREP_BAD_DATA, "\"%s\" is not a whole number from 0 to %d", key, INT_MAX);
    *value = count;
    return OCRPREP_OK;
}

ocrprep_status json_get_switch(const json_t *object, const char *key, bool *value, ocrprep_error *error)
{
    const json_t *member = json_object_get(object, key);
    if (json_is_boolean(member) || json_is_number(member))
        *value = json_is_true(member) || json_number_value(member) != 0;
    else if (member && !json_is_null(member))
        return FAIL(error, OCRPREP_BAD_DATA, "\"%s\" is not true or false", key);
    return OCRPREP_OK;
}

ocrprep_status json_get_array(const json_t *object, const char *key, const json_t **array, ocrprep_error *error)
{
    const json_t *value;
    TRY(get_member(object, key, JSON_ARRAY, "a list", &value, error));
    if (value)
        *array = value;
    return OCRPREP_OK;
}

ocrprep_status json_to_points(const json_t *array, polygon *shape, ocrprep_error *error)
{
    if (!json_is_array(array))
        return FAIL(error, OCRPREP_BAD_DATA, "the list of points is missing");
    bool flat = json_is_number(json_array_get(array, 0));
    for (size_t i = 0; i < json_array_size(array); i += flat ? 2 : 1) {
        const json_t *pair = flat ? array : json_array_get(array, i);
        const json_t *x = json_array_get(pair, flat ? i : 0), *y = json_array_get(pair, flat ? i + 1 : 1);
        if (!json_is_number(x) || !json_is_number(y) || (!flat && json_array_size(pair) != 2))
            return FAIL(error, OCRPREP_BAD_DATA, "point %zu is not two numbers", (flat ? i / 2 : i) + 1);
        TRY(polygon_add(shape, (ocrprep_point){to_float(x), to_float(y)}, error));
    }
    return OCRPREP_OK;
}
