#include "settings/value.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/buffer.h"
#include "core/memory.h"

#define REAL_DIGITS 15 /* as many as every double keeps */

static ocrprep_status parse_switch(const char *text, double *value, ocrprep_error *error)
{
    bool on;
    if (!text_to_switch(text, &on))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' is neither true nor false", text);
    *value = on;
    return OCRPREP_OK;
}

static ocrprep_status parse_number(const setting *row, const char *text, double *value, ocrprep_error *error)
{
    bool whole = row->type != SETTING_REAL;
    if (text_to_real(text, value) && *value >= row->least && *value <= row->most && (!whole || *value == rint(*value)))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' is not a %snumber from %.15g to %.15g", text, whole ? "whole " : "",
                row->least, row->most);
}

static const char *our_spelling(const char *word)
{
    static const char *const spellings[][2] = {{"jpg", "jpeg"}, {"gray", "grey"}, {"lines", "line"}, {"words", "word"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(word, spellings[i][0]) == 0)
            return spellings[i][1];
    return word;
}

static ocrprep_status parse_choice(const setting *row, const char *text, double *value, ocrprep_error *error)
{
    const char *const *choices = row->info.choices;
    for (int i = 0; choices[i]; i++) {
        *value = i;
        if (strcasecmp(our_spelling(text), choices[i]) == 0)
            return OCRPREP_OK;
    }
    buffer list = {0};
    for (int i = 0; choices[i]; i++)
        buffer_printf(&list, "%s%s", i > 0 ? ", " : "", choices[i]);
    error_set(error, OCRPREP_BAD_ARGUMENT, "'%s' is not one of %s", text, buffer_text(&list));
    buffer_free(&list);
    return OCRPREP_BAD_ARGUMENT;
}

/* Gives the value as a number, where it is one, and points *text at its one spelling. */
static ocrprep_status parse(const setting *row, const char **text, char space[REAL_TEXT_SIZE], double *value,
                            ocrprep_error *error)
{
    switch (row->type) {
    case SETTING_SWITCH:
        TRY(parse_switch(*text, value, error));
        *text = *value != 0 ? "true" : "false";
        return OCRPREP_OK;
    case SETTING_CHOICE:
        TRY(parse_choice(row, *text, value, error));
        *text = row->info.choices[(int)*value];
        return OCRPREP_OK;
    case SETTING_TEXT:
    case SETTING_LIST:
        if (**text == '\0')
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "the value is empty");
        return row->check ? row->check(*text, error) : OCRPREP_OK;
    default:
        TRY(parse_number(row, *text, value, error));
        text_from_real(space, "%.*g", REAL_DIGITS, *value);
        *text = space;
        return OCRPREP_OK;
    }
}

static void set_field(setting_type type, double value, const text_list *texts, void *field)
{
    switch (type) {
    case SETTING_SWITCH:
        *(bool *)field = value != 0;
        break;
    case SETTING_INTEGER:
    case SETTING_CHOICE:
        *(int *)field = (int)value;
        break;
    case SETTING_SIZE:
        *(int64_t *)field = (int64_t)value;
        break;
    case SETTING_REAL:
        *(double *)field = value;
        break;
    case SETTING_TEXT:
        *(const char **)field = texts->items[0];
        break;
    case SETTING_LIST:
        *(text_list *)field = *texts;
        break;
    }
}

ocrprep_status setting_store(const setting *row, const char *text, bool append, text_list *texts, void *field,
                             ocrprep_error *error)
{
    char space[REAL_TEXT_SIZE];
    double value = 0;
    TRY(parse(row, &text, space, &value, error));

    /* Built anew, so that a failure leaves the old value whole. */
    text_list stored = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; append && i < texts->count && status == OCRPREP_OK; i++)
        status = text_list_add(&stored, texts->items[i], error);
    if (status == OCRPREP_OK)
        status = text_list_add(&stored, text, error);
    if (status != OCRPREP_OK) {
        text_list_free(&stored);
        return status;
    }
    text_list_free(texts);
    *texts = stored;
    set_field(row->type, value, texts, field);
    return OCRPREP_OK;
}
