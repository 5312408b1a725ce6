/* ocrprep's own pipeline files. */
#include "pipeline/reader.h"

#include <string.h>
#include <strings.h>

#include "core/memory.h"

#define FORMAT_VERSION 1

static ocrprep_status read_version(reader *self, const char *key, const yaml_node_t *node)
{
    const char *text;
    double version;
    TRY(reader_text(self, node, key, &text));
    if (!text_to_real(text, &version) || version != FORMAT_VERSION)
        return REFUSE(self, node, "version is '%s'; this ocrprep reads version %d", text, FORMAT_VERSION);
    return OCRPREP_OK;
}

static ocrprep_status read_input(reader *self, const char *key, const yaml_node_t *node)
{
    const char *text;
    TRY(reader_text(self, node, key, &text));
    self->pipeline->input = channel_set_named(text);
    if (!self->pipeline->input)
        return REFUSE(self, node, "input is '%s'; it must be rgb, bgr, rgba, bgra or grey", text);
    return OCRPREP_OK;
}

static ocrprep_status read_input_type(reader *self, const char *key, const yaml_node_t *node)
{
    suggestion nearest = {0};
    TRY(reader_text(self, node, key, &nearest.typed));
    for (ocrprep_type type = OCRPREP_FLOAT32; type <= OCRPREP_UINT64; type++) {
        const char *name = ocrprep_type_name(type);
        if (name && strcasecmp(nearest.typed, name) == 0) {
            self->pipeline->input_type = type;
            return OCRPREP_OK;
        }
        if (name)
            suggestion_offer(&nearest, name);
    }
    return reader_refuse_name(self, node, "type", &nearest);
}

/* `given` is the step's name and its parameters: a map, nothing, or the value of the first parameter alone. */
static ocrprep_status read_parameters(reader *self, step *target, const entry *given)
{
    const parameter *rows = target->kind->parameters;
    bool first_alone = !node_is_null(given->value) && given->value->type != YAML_MAPPING_NODE;
    if (first_alone && !rows)
        return REFUSE(self, given->value, "it takes no parameters");
    if (first_alone)
        TRY(reader_set(self, target, &(entry){rows->name, given->key, given->value}));
    for (size_t i = 0; !first_alone && i < node_count(given->value); i++) {
        entry next;
        TRY(reader_entry(self, given->value, i, &next));
        TRY(reader_set(self, target, &next));
    }
    for (const parameter *row = rows; row && row->name; row++)
        if (row->initial == REQUIRED && !(first_alone && row == rows) && !reader_find(self, given->value, row->name))
            return REFUSE(self, given->key, "%s is missing", row->name);
    return OCRPREP_OK;
}

static ocrprep_status refuse_step(reader *self, const entry *given)
{
    suggestion nearest = {.typed = given->name};
    const step_kind *kind;
    for (size_t i = 0; (kind = step_kind_at(i)); i++) {
        suggestion_offer(&nearest, kind->name);
        if (kind->origin)
            suggestion_offer(&nearest, kind->origin);
    }
    return reader_refuse_name(self, given->key, "step", &nearest);
}

static ocrprep_status read_steps(reader *self, const char *key, const yaml_node_t *node)
{
    TRY(reader_expect(self, node, YAML_SEQUENCE_NODE, key));
    for (size_t i = 0; i < node_count(node); i++) {
        entry given;
        TRY(reader_step_entry(self, reader_item(self, node, i), &given));
        const step_kind *kind = step_kind_named(given.name);
        if (!kind)
            return refuse_step(self, &given);
        step *added;
        TRY(reader_add_step(self, given.key, kind, &added));
        TRY(read_parameters(self, added, &given));
    }
    self->current = NULL;
    return OCRPREP_OK;
}

static ocrprep_status read_section(reader *self, const char *key, const yaml_node_t *node)
{
    TRY(reader_expect(self, node, YAML_MAPPING_NODE, key));
    for (size_t i = 0; i < node_count(node); i++) {
        entry given;
        const char *value;
        TRY(reader_entry(self, node, i, &given));
        if (strcmp(given.name, "pipeline") == 0)
            return REFUSE(self, given.key, "a pipeline cannot name another");
        TRY(reader_text(self, given.value, given.name, &value));
        TRY(reader_add_setting(self, given.key, key, given.name, value));
    }
    return OCRPREP_OK;
}

static const struct {
    const char *key;
    ocrprep_status (*read)(reader *self, const char *key, const yaml_node_t *node);
} parts[] = {
    {"version", read_version}, {"input", read_input},  {"input_type", read_input_type}, {"steps", read_steps},
    {"detect", read_section},  {"crop", read_section}, {"recognize", read_section},
};

static ocrprep_status read_part(reader *self, const entry *given)
{
    suggestion nearest = {.typed = given->name};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strcmp(given->name, parts[i].key) == 0)
            return parts[i].read(self, parts[i].key, given->value);
        suggestion_offer(&nearest, parts[i].key);
    }
    return reader_refuse_name(self, given->key, "section", &nearest);
}

ocrprep_status read_pipeline_file(reader *self, const yaml_node_t *root)
{
    if (root->type != YAML_MAPPING_NODE)
        return REFUSE(self, root, "this is no pipeline: it needs a section, such as 'steps:' above a list of steps");
    /* First, because a later version's other keys would only confuse. */
    const yaml_node_t *version = reader_find(self, root, "version");
    if (version)
        TRY(read_version(self, "version", version));
    for (size_t i = 0; i < node_count(root); i++) {
        entry given;
        TRY(reader_entry(self, root, i, &given));
        TRY(read_part(self, &given));
    }
    return OCRPREP_OK;
}
