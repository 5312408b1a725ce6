#include "dataset/run_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "dataset/page_output.h"
#include "labels/json.h"

#define FORMAT_VERSION 1
#define LARGEST_RUN_FILE (16 << 20)

static void add_value(buffer *out, const setting *row, const text_list *texts)
{
    if (texts->count == 0)
        buffer_add_text(out, "null");
    for (size_t i = 0; i < texts->count; i++) {
        if (row->type == SETTING_LIST)
            buffer_add_text(out, i == 0 ? "[" : ", ");
        json_add_string(out, texts->items[i]);
    }
    if (row->type == SETTING_LIST && texts->count > 0)
        buffer_add_char(out, ']');
}

static void describe(buffer *out, const ocrprep_settings *settings, uint64_t engine)
{
    buffer_printf(out, "{\n  \"format\": %d,\n  \"ocrprep\": \"%s\",\n", FORMAT_VERSION, ocrprep_version());
    buffer_printf(out, "  \"command\": \"%s\",\n", settings->run.labels ? "crop" : "detect");
    buffer_printf(out, "  \"engine\": \"%016" PRIx64 "\",\n  \"settings\": {", engine);
    const char *separator = "";
    for (size_t i = 0; setting_row(i); i++) {
        if (setting_row(i)->incidental)
            continue;
        buffer_printf(out, "%s\n    \"%s\": ", separator, setting_row(i)->info.name);
        add_value(out, setting_row(i), settings_texts(settings, i));
        separator = ",";
    }
    buffer_add_text(out, "\n  }\n}\n");
}

ocrprep_status run_file_write(const char *folder, const ocrprep_settings *settings, uint64_t engine,
                              ocrprep_error *error)
{
    buffer text = {0};
    describe(&text, settings, engine);
    ocrprep_status status = stored_file_write(folder, RUN_FILE, &text, error);
    buffer_free(&text);
    return status;
}

/* Frees `text`. */
static ocrprep_status parse(buffer *text, json_t **run, ocrprep_error *error)
{
    ocrprep_status status = buffer_status(text, error);
    if (status == OCRPREP_OK)
        status = json_parse(buffer_text(text), text->size, run, NULL, error);
    buffer_free(text);
    return status;
}

static ocrprep_status check_format(const json_t *run, ocrprep_error *error)
{
    double format = json_number_value(json_object_get(run, "format"));
    if (format > FORMAT_VERSION)
        return FAIL(error, OCRPREP_UNSUPPORTED, "a later release of ocrprep wrote this folder");
    if (format < 1 || !json_text_at(run, "command") || !json_is_object(json_object_get(run, "settings")))
        return FAIL(error, OCRPREP_BAD_DATA, "ocrprep did not write this file");
    return OCRPREP_OK;
}

/* The caller frees *run, also after a failure. */
static ocrprep_status read_run(const char *folder, json_t **run, ocrprep_error *error)
{
    char *path = path_join(folder, RUN_FILE);
    if (!path)
        return FAIL_MEMORY(error);
    buffer text = {0};
    ocrprep_status status = file_read(path, LARGEST_RUN_FILE, &text, error);
    if (status == OCRPREP_OK)
        status = parse(&text, run, error);
    if (status == OCRPREP_OK)
        status = check_format(*run, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", path);
    buffer_free(&text);
    free(path);
    return status;
}

static ocrprep_status describe_as_json(const ocrprep_settings *settings, uint64_t engine, json_t **run,
                                       ocrprep_error *error)
{
    buffer text = {0};
    describe(&text, settings, engine);
    return parse(&text, run, error);
}

static void show_value(buffer *out, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_add_text(out, i > 0 ? " and " : "");
        show_value(out, json_array_get(value, i));
    }
    if (!json_is_array(value))
        buffer_add_text(out, json_is_string(value) ? json_string_value(value) : "not set");
}

static void list_differences(const json_t *recorded, json_t *wanted, const json_t *defaults, buffer *out)
{
    const char *name;
    json_t *value;
    json_object_foreach(wanted, name, value)
    {
        /* A setting that is newer than the folder had its default. */
        const json_t *before = json_object_get(recorded, name);
        before = before ? before : json_object_get(defaults, name);
        if (json_equal(before, value))
            continue;
        buffer_printf(out, "%s--%s was ", out->size > 0 ? "; " : "", name);
        show_value(out, before);
        buffer_add_text(out, ", and is now ");
        show_value(out, value);
    }
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static ocrprep_status compare(const char *folder, const json_t *recorded, const json_t *wanted, const json_t *defaults,
                              ocrprep_error *error)
{
    if (!same_member(recorded, wanted, "command"))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s was made by 'ocrprep %s', so 'ocrprep %s' cannot add to it",
                    folder, json_text_at(recorded, "command"), json_text_at(wanted, "command"));
    buffer differences = {0};
    list_differences(json_object_get(recorded, "settings"), json_object_get(wanted, "settings"),
                     json_object_get(defaults, "settings"), &differences);
    ocrprep_status status = buffer_status(&differences, error);
    if (differences.size > 0)
        status = FAIL(error, OCRPREP_BAD_ARGUMENT, "%s was made with other settings: %s", folder, differences.data);
    buffer_free(&differences);
    return status;
}

ocrprep_status run_file_check(const char *folder, const ocrprep_settings *settings, uint64_t engine,
                              text_list *warnings, ocrprep_error *error)
{
    json_t *recorded = NULL, *wanted = NULL, *defaults = NULL;
    ocrprep_settings *initial = NULL;
    ocrprep_status status = read_run(folder, &recorded, error);
    if (status == OCRPREP_OK)
        status = describe_as_json(settings, engine, &wanted, error);
    if (status == OCRPREP_OK)
        status = ocrprep_settings_new(&initial, error);
    if (status == OCRPREP_OK)
        status = describe_as_json(initial, engine, &defaults, error);
    if (status == OCRPREP_OK)
        status = compare(folder, recorded, wanted, defaults, error);
    if (status == OCRPREP_OK && !same_member(recorded, wanted, "engine"))
        status = text_list_add(warnings,
                               "the output folder was begun with another engine (model or arithmetic), "
                               "so the pages done now may differ from the others",
                               error);
    ocrprep_settings_free(initial);
    json_decref(recorded);
    json_decref(wanted);
    json_decref(defaults);
    return status;
}

static ocrprep_status restore(ocrprep_settings *settings, const setting *row, const json_t *value, ocrprep_error *error)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        TRY(restore(settings, row, json_array_get(value, i), error));
    const char *text = json_string_value(value);
    const char *current = ocrprep_settings_get(settings, row->info.name);
    if (!text || (row->type != SETTING_LIST && current && strcmp(text, current) == 0))
        return OCRPREP_OK;
    return ocrprep_settings_set(settings, row->info.name, text, error);
}

ocrprep_status run_file_load(const char *folder, ocrprep_settings **settings, ocrprep_error *error)
{
    *settings = NULL;
    json_t *run = NULL;
    ocrprep_status status = read_run(folder, &run, error);
    if (status == OCRPREP_OK)
        status = ocrprep_settings_new(settings, error);
    const json_t *values = json_object_get(run, "settings");
    for (size_t i = 0; status == OCRPREP_OK && setting_row(i); i++)
        status = restore(*settings, setting_row(i), json_object_get(values, setting_row(i)->info.name), error);
    json_decref(run);
    if (status != OCRPREP_OK) {
        ocrprep_settings_free(*settings);
        *settings = NULL;
    }
    return status;
}
