#include "dataset/folder/run_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/syntax/json.h"
#include "store/disk.h"

#define FORMAT_VERSION 2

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
    buffer_add_text(out, "\n  },\n  \"chosen\": [");
    separator = "";
    for (size_t i = 0; setting_row(i); i++) {
        if (setting_row(i)->incidental || settings_rank(settings, setting_row(i)->info.name) == RANK_DEFAULT)
            continue;
        buffer_printf(out, "%s\"%s\"", separator, setting_row(i)->info.name);
        separator = ", ";
    }
    buffer_add_text(out, "]\n}\n");
}

static ocrprep_status save(const char *folder, const buffer *text, ocrprep_error *error)
{
    char *path = text->failed ? NULL : path_join(folder, RUN_FILE);
    ocrprep_status status = path ? disk_replace(path, text->data, text->size, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

ocrprep_status run_file_upgrade(const char *folder, ocrprep_error *error)
{
    buffer text = {0};
    char *path = path_join(folder, RUN_FILE);
    ocrprep_status status = path ? file_read(path, LARGEST_RUN_FILE, &text, error) : FAIL_MEMORY(error);
    char *key = status == OCRPREP_OK && text.data ? strstr(text.data, "\"format\"") : NULL;
    char *digit = key ? strchr(key, '1') : NULL;
    if (digit) {
        *digit = '0' + FORMAT_VERSION;
        status = save(folder, &text, error);
    }
    free(path);
    buffer_free(&text);
    return status;
}

ocrprep_status run_file_write(const char *folder, const ocrprep_settings *settings, uint64_t engine,
                              ocrprep_error *error)
{
    buffer text = {0};
    describe(&text, settings, engine);
    ocrprep_status status = save(folder, &text, error);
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

static const char *chosen_name(const json_t *names, size_t index)
{
    const char *name = json_string_value(json_array_get(names, index));
    return name ? name : "";
}

static bool is_setting(const char *name)
{
    size_t index = 0;
    while (setting_row(index) && strcmp(setting_row(index)->info.name, name) != 0)
        index++;
    return setting_row(index) != NULL;
}

static ocrprep_status check_format(const json_t *run, ocrprep_error *error)
{
    double format = json_number_value(json_object_get(run, "format"));
    if (format > FORMAT_VERSION)
        return FAIL(error, OCRPREP_UNSUPPORTED, "a later release of ocrprep wrote this folder");
    if (format < 1 || !json_text_at(run, "command") || !json_is_object(json_object_get(run, "settings")))
        return FAIL(error, OCRPREP_BAD_DATA, "ocrprep did not write this file");
    const json_t *chosen = json_object_get(run, "chosen");
    for (size_t i = 0; i < json_array_size(chosen); i++)
        if (!is_setting(chosen_name(chosen, i)))
            return FAIL(error, OCRPREP_UNSUPPORTED, "a later release of ocrprep wrote this folder, with --%.100s",
                        chosen_name(chosen, i));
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

static bool was_chosen(const json_t *run, const char *name)
{
    const json_t *names = json_object_get(run, "chosen");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(chosen_name(names, i), name) == 0)
            return true;
    return !names;
}

static const json_t *value_of(const json_t *run, const char *name)
{
    return json_object_get(json_object_get(run, "settings"), name);
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* In the first release, --model alone brought these values of a peer's profile with it, and the run file counts them as
 * chosen. Such a folder goes on with today's defaults, as after any other change of the engine. */
static bool came_with_model(const json_t *recorded, const char *name)
{
    static const char *const implied[][2] = {
        {"order", "paddleocr"}, {"order", "rows"}, {"upright", "false"}, {"clip", "paddleocr"},     {"clip", "edge"},
        {"cut", "paddleocr"},   {"turn", "tall"},  {"max-candidates"},   {"min-text-score", "0.5"},
    };
    const char *value = json_string_value(value_of(recorded, name));
    if (!json_is_string(value_of(recorded, "model")) || !value)
        return false;
    for (size_t i = 0; i < COUNT_OF(implied); i++)
        if (strcmp(name, implied[i][0]) == 0 && (!implied[i][1] || strcmp(value, implied[i][1]) == 0))
            return true;
    return false;
}

/* The detector's defaults are tuned with its weights. Where the user left them alone, they are part of the engine. */
static void list_differences(const json_t *recorded, const json_t *wanted, const json_t *defaults, buffer *out,
                             bool *other_engine)
{
    const ocrprep_setting_info *info;
    const char *group;
    for (size_t i = 0; (info = ocrprep_setting_at(i, &group)); i++) {
        /* A setting that is newer than the folder had its default. */
        const json_t *value = value_of(wanted, info->name), *before = value_of(recorded, info->name);
        before = before ? before : value_of(defaults, info->name);
        if (!value || json_equal(before, value))
            continue;
        if (setting_row(i)->in_engine && same_member(recorded, wanted, "engine"))
            continue; /* the same content at another path */
        bool tunes_detector = strcmp(group, search_group.name) == 0 || strcmp(group, shape_group.name) == 0;
        bool was_left = (tunes_detector && !was_chosen(recorded, info->name)) ||
                        (*other_engine && came_with_model(recorded, info->name));
        if (was_left && !was_chosen(wanted, info->name)) {
            *other_engine = true;
            continue;
        }
        buffer_printf(out, "%s--%s was ", out->size > 0 ? "; " : "", info->name);
        show_value(out, before);
        buffer_add_text(out, ", and is now ");
        show_value(out, value);
    }
}

static ocrprep_status compare(const char *folder, const json_t *recorded, const json_t *wanted, const json_t *defaults,
                              text_list *warnings, ocrprep_error *error)
{
    if (!same_member(recorded, wanted, "command"))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s was made by 'ocrprep %s', so 'ocrprep %s' cannot add to it",
                    folder, json_text_at(recorded, "command"), json_text_at(wanted, "command"));
    buffer differences = {0};
    bool other_engine = !same_member(recorded, wanted, "engine");
    list_differences(recorded, wanted, defaults, &differences, &other_engine);
    ocrprep_status status = buffer_status(&differences, error);
    if (differences.size > 0)
        status = FAIL(error, OCRPREP_BAD_ARGUMENT, "%s was made with other settings: %s", folder, differences.data);
    buffer_free(&differences);
    if (status != OCRPREP_OK || !other_engine)
        return status;
    return text_list_add(warnings,
                         "the output folder was begun with another engine (release, model or arithmetic), so the pages "
                         "done now may differ from the others (--overwrite does them all with this one)",
                         error);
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
        status = compare(folder, recorded, wanted, defaults, warnings, error);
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
