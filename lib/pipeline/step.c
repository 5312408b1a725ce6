#include "pipeline/step.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"

const char *const filter_names[] = {"nearest", "linear", "cubic", "area", "antialias", NULL};

const step_kind *step_kind_at(size_t index)
{
    static const step_kind *const tables[] = {resize_steps, frame_steps, value_steps,
                                              layout_steps, score_steps, ocr_steps};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const step_kind *kind = tables[table]; kind->name; kind++)
            if (index-- == 0)
                return kind;
    return NULL;
}

static bool same_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_-");
        b += strspn(b, "_-");
        if (!*a || strncasecmp(a, b, 1) != 0)
            return *a == *b;
    }
}

const step_kind *step_kind_named(const char *name)
{
    const step_kind *kind;
    for (size_t i = 0; (kind = step_kind_at(i)); i++)
        if (same_letters(name, kind->name) || (kind->origin && same_letters(name, kind->origin)))
            break;
    return kind;
}

static ocrprep_status set_bounded(const parameter *row, const char *text, void *field, ocrprep_error *error)
{
    double value;
    bool whole = row->type == PARAMETER_INTEGER;
    if (!text_to_real(text, &value) || (whole && value != floor(value)) || value < row->least || value > row->most)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is '%s'; it must be a %snumber from %.0f to %.0f", row->name, text,
                    whole ? "whole " : "", row->least, row->most);
    if (whole)
        *(int *)field = (int)value;
    else
        *(double *)field = value;
    return OCRPREP_OK;
}

static ocrprep_status set_switch(const parameter *row, const char *text, bool *field, ocrprep_error *error)
{
    if (text_to_switch(text, field))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is '%s'; it must be true or false", row->name, text);
}

static ocrprep_status set_choice(const parameter *row, const char *text, int *field, ocrprep_error *error)
{
    int64_t number;
    bool numbered = row->type == PARAMETER_NUMBERED && text_to_integer(text, &number);
    for (int i = 0; row->choices[i]; i++) {
        if (numbered ? number == i : same_letters(text, row->choices[i])) {
            *field = i;
            return OCRPREP_OK;
        }
    }
    buffer allowed = {0};
    for (int i = 0; row->choices[i]; i++)
        buffer_printf(&allowed, "%s%s", i == 0 ? "" : row->choices[i + 1] ? ", " : " or ", row->choices[i]);
    error_set(error, OCRPREP_BAD_ARGUMENT, "%s is '%s'; it must be %s", row->name, text, buffer_text(&allowed));
    buffer_free(&allowed);
    return OCRPREP_BAD_ARGUMENT;
}

static ocrprep_status add_number(const parameter *row, const char *text, numbers *field, ocrprep_error *error)
{
    double value;
    if (!text_to_real(text, &value) || fabs(value) > FLT_MAX)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has '%s', which is not a number%s", row->name, text,
                    strchr(text, ',') ? " (a list goes in [ ])" : "");
    if (field->count == COUNT_OF(field->at))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has too many numbers", row->name);
    field->at[field->count++] = value;
    return OCRPREP_OK;
}

ocrprep_status step_set(step *next, const parameter *row, const char *text, ocrprep_error *error)
{
    void *field = (char *)&next->values + row->offset;
    switch (row->type) {
    case PARAMETER_SWITCH:
        return set_switch(row, text, field, error);
    case PARAMETER_CHOICE:
    case PARAMETER_NUMBERED:
        return set_choice(row, text, field, error);
    case PARAMETER_NUMBERS:
        return add_number(row, text, field, error);
    default:
        return set_bounded(row, text, field, error);
    }
}

void step_begin(step *next, const step_kind *kind)
{
    next->kind = kind;
    memset(&next->values, 0, sizeof next->values);
    for (const parameter *row = kind->parameters; row && row->name; row++) {
        void *field = (char *)&next->values + row->offset;
        bool has_default = row->initial != REQUIRED && *row->initial;
        if (has_default)
            step_set(next, row, row->initial, NULL);
        else if (row->type == PARAMETER_INTEGER)
            *(int *)field = UNSET_INTEGER;
        if (row->type == PARAMETER_NUMBERS)
            ((numbers *)field)->bare = has_default;
    }
}

ocrprep_status step_lower(const step *next, plan *work, ocrprep_error *error)
{
    plan_shape shape = plan_result(work);
    if (shape.reduced_rank > 0 && next->kind->takes != TAKES_ANY_TENSOR)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "it takes an image, but argmin or argmax has left only indexes");
    if (shape.planar && next->kind->takes == TAKES_HWC)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "it takes HWC, but an earlier step has made the layout CHW");
    return next->kind->lower(&next->values, work, error);
}

static void describe_numbers(const numbers *list, buffer *out)
{
    buffer_add_text(out, list->bare ? "" : "[");
    for (int i = 0; i < list->count; i++) {
        buffer_add_text(out, i > 0 ? ", " : "");
        buffer_add_number(out, list->at[i], 8);
    }
    buffer_add_text(out, list->bare ? "" : "]");
}

static void describe_value(const step *next, const parameter *row, buffer *out)
{
    const void *field = (const char *)&next->values + row->offset;
    if (row->type == PARAMETER_INTEGER)
        buffer_printf(out, "%d", *(const int *)field);
    else if (row->type == PARAMETER_REAL)
        buffer_add_number(out, *(const double *)field, 8);
    else if (row->type == PARAMETER_SWITCH)
        buffer_add_text(out, *(const bool *)field ? "true" : "false");
    else if (row->type == PARAMETER_NUMBERS)
        describe_numbers(field, out);
    else if (row->choices)
        buffer_add_text(out, row->choices[*(const int *)field]);
}

void step_describe(const step *next, buffer *out)
{
    step defaults;
    step_begin(&defaults, next->kind);
    buffer_add_text(out, next->kind->name);
    int listed = 0;
    for (const parameter *row = next->kind->parameters; row && row->name; row++) {
        buffer value = {0}, initial = {0};
        describe_value(next, row, &value);
        describe_value(&defaults, row, &initial);
        if (value.size > 0 && (row->initial == REQUIRED || strcmp(buffer_text(&value), buffer_text(&initial)) != 0))
            buffer_printf(out, "%s%s: %s", listed++ ? ", " : ": {", row->name, buffer_text(&value));
        out->failed |= value.failed || initial.failed;
        buffer_free(&value);
        buffer_free(&initial);
    }
    buffer_add_text(out, listed ? "}" : "");
}

ocrprep_status per_channel(const char *name, const numbers *given, const plan *work, double out[4],
                           ocrprep_error *error)
{
    int channels = plan_result(work).channels;
    if (!given->bare && given->count != channels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has %d value%s, but the image has %d channel%s here", name,
                    given->count, given->count == 1 ? "" : "s", channels, channels == 1 ? "" : "s");
    for (int c = 0; c < 4; c++)
        out[c] = given->at[given->bare ? 0 : c];
    return OCRPREP_OK;
}

ocrprep_status height_and_width(const char *name, const numbers *given, extent *size, ocrprep_error *error)
{
    bool valid = given->count == 2;
    for (int i = 0; valid && i < 2; i++)
        valid = given->at[i] >= 1 && given->at[i] == floor(given->at[i]);
    if (!valid)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s must be [height, width], two whole numbers above 0", name);
    *size = (extent){known(given->at[1]), known(given->at[0])};
    return OCRPREP_OK;
}
