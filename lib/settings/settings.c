#include "settings/settings.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "settings/value.h"

struct setting_value {
    text_list texts;
    setting_rank rank;
};

typedef struct placed_group {
    const setting_group *group;
    size_t offset; /* of its struct in ocrprep_settings */
} placed_group;

#define PLACE(name) &name##_group, offsetof(ocrprep_settings, name)

/* In the order of --help. */
static const placed_group groups[] = {
    {PLACE(output)}, {PLACE(run)},       {PLACE(input)},  {PLACE(search)}, {PLACE(shape)},
    {PLACE(crop)},   {PLACE(recognize)}, {PLACE(models)}, {PLACE(labels)}, {PLACE(dataset)},
};

static const setting *locate(size_t index, const placed_group **place)
{
    for (*place = groups; *place < groups + COUNT_OF(groups); (*place)++) {
        if (index < (*place)->group->count)
            return &(*place)->group->rows[index];
        index -= (*place)->group->count;
    }
    return NULL;
}

const setting *setting_row(size_t index)
{
    const placed_group *place;
    return locate(index, &place);
}

const ocrprep_setting_info *ocrprep_setting_at(size_t index, const char **group)
{
    const placed_group *place;
    const setting *row = locate(index, &place);
    if (row && group)
        *group = place->group->name;
    return row ? &row->info : NULL;
}

static bool is_named(const setting *row, const char *name)
{
    const char *own = row->info.name;
    for (; *own && (*own == *name || (*own == '-' && *name == '_')); own++)
        name++;
    return *own == '\0' && *name == '\0';
}

static ocrprep_status find(const char *section, const char *name, size_t *index, ocrprep_error *error)
{
    const placed_group *place;
    const setting *row;
    for (*index = 0; (row = locate(*index, &place)); (*index)++) {
        const char *own_section = place->group->section;
        bool allowed = !section || (own_section && strcmp(section, own_section) == 0);
        if (allowed && is_named(row, name))
            return OCRPREP_OK;
        if (own_section && is_named(row, name))
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' belongs in the section '%s'", name, own_section);
    }
    suggestion nearest = {.typed = name};
    for (size_t i = 0; (row = locate(i, &place)); i++)
        if (!section || (place->group->section && strcmp(section, place->group->section) == 0))
            suggestion_offer(&nearest, row->info.name);
    if (nearest.best)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "unknown setting '%s' (did you mean '%s'?)", name, nearest.best);
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "unknown setting '%s'", name);
}

static ocrprep_status store(ocrprep_settings *settings, size_t index, const char *text, setting_rank rank,
                            ocrprep_error *error)
{
    struct setting_value *value = &settings->values[index];
    const placed_group *place;
    const setting *row = locate(index, &place);
    if (!row || rank < value->rank)
        return OCRPREP_OK;
    bool append = row->type == SETTING_LIST && rank == value->rank;
    TRY(setting_store(row, text, append, &value->texts, (char *)settings + place->offset + row->offset, error));
    value->rank = rank;
    return OCRPREP_OK;
}

ocrprep_status settings_set(ocrprep_settings *settings, const char *section, const char *name, const char *value,
                            setting_rank rank, ocrprep_error *error)
{
    size_t index;
    TRY(find(section, name, &index, error));
    ocrprep_status status = store(settings, index, value, rank, error);
    if (status == OCRPREP_BAD_ARGUMENT)
        error_prefix(error, "%s", name);
    return status;
}

ocrprep_status ocrprep_settings_set(ocrprep_settings *settings, const char *name, const char *value,
                                    ocrprep_error *error)
{
    if (!name || !value)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a setting needs a name and a value");
    return settings_set(settings, NULL, name, value, RANK_CALLER, error);
}

const char *ocrprep_settings_get(const ocrprep_settings *settings, const char *name)
{
    size_t index;
    if (find(NULL, name, &index, NULL) != OCRPREP_OK)
        return NULL;
    const text_list *texts = settings_texts(settings, index);
    return texts->count > 0 ? texts->items[texts->count - 1] : NULL;
}

setting_rank settings_rank(const ocrprep_settings *settings, const char *name)
{
    size_t index;
    return find(NULL, name, &index, NULL) == OCRPREP_OK ? settings->values[index].rank : RANK_DEFAULT;
}

const text_list *settings_texts(const ocrprep_settings *settings, size_t index)
{
    return &settings->values[index].texts;
}

static size_t setting_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        count += groups[i].group->count;
    return count;
}

/* Takes the value from `original` if that has one of its own, else the default. */
static ocrprep_status start_value(ocrprep_settings *settings, size_t index, const ocrprep_settings *original,
                                  ocrprep_error *error)
{
    if (original && original->values[index].rank != RANK_DEFAULT) {
        const struct setting_value *value = &original->values[index];
        for (size_t i = 0; i < value->texts.count; i++)
            TRY(store(settings, index, value->texts.items[i], value->rank, error));
        return OCRPREP_OK;
    }
    const setting *row = setting_row(index);
    const char *initial = row->type == SETTING_SWITCH && !row->info.initial ? "false" : row->info.initial;
    return initial ? store(settings, index, initial, RANK_DEFAULT, error) : OCRPREP_OK;
}

ocrprep_status settings_copy(const ocrprep_settings *settings, ocrprep_settings **copy, ocrprep_error *error)
{
    *copy = NULL;
    ocrprep_settings *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    size_t count = setting_count();
    made->values = alloc_zeroed(count, sizeof *made->values);
    ocrprep_status status = made->values ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t index = 0; index < count && status == OCRPREP_OK; index++)
        status = start_value(made, index, settings, error);
    if (status == OCRPREP_OK)
        *copy = made;
    else
        ocrprep_settings_free(made);
    return status;
}

ocrprep_status ocrprep_settings_new(ocrprep_settings **settings, ocrprep_error *error)
{
    return settings_copy(NULL, settings, error);
}

void ocrprep_settings_free(ocrprep_settings *settings)
{
    if (!settings)
        return;
    for (size_t index = 0; settings->values && index < setting_count(); index++)
        text_list_free(&settings->values[index].texts);
    free(settings->values);
    free(settings);
}
