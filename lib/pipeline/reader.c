#include "pipeline/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/file.h"
#include "core/memory.h"
#include "ocrprep/codecs.h"

/* libyaml's time grows with the square of each. */
#define MAX_DEPTH 32
#define MAX_ANCHORS 256

static ocrprep_status refuse_at(reader *self, size_t line_from_0, const char *message)
{
    return FAIL(self->error, OCRPREP_BAD_ARGUMENT, "%s:%zu: %s", self->pipeline->path, line_from_0 + 1, message);
}

/* libyaml's words for a fault are obscure, so the line is shown, and the causes that cannot be seen in it are named. */
static ocrprep_status refuse_line(reader *self, const yaml_parser_t *parser, const char *text, size_t size)
{
    /* A key or a quotation that never ends is noticed on a later line than its own. */
    yaml_mark_t mark = parser->error == YAML_SCANNER_ERROR && parser->context && !strstr(parser->problem, "tab")
                           ? parser->context_mark
                           : parser->problem_mark;
    size_t number = mark.line, start = 0, length = 0;
    for (size_t passed = 0; start < size && passed < number; start++)
        passed += text[start] == '\n';
    while (start + length < size && !strchr("\r\n", text[start + length]))
        length++;
    const char *line = text + start;
    if (memmem(line, length, "\xc2\xa0", 2))
        return refuse_at(self, number, "this line has a no-break space, which YAML does not take for a space");
    if (memchr(line, '\t', MIN(length, mark.column + 1)))
        return refuse_at(self, number, "YAML is indented with spaces, and this line has a tab");
    return FAIL(self->error, OCRPREP_BAD_ARGUMENT, "%s:%zu: not valid YAML (%s)%s%.*s", self->pipeline->path,
                number + 1, parser->problem, length > 0 ? ": " : "", (int)MIN(length, 100), line);
}

static ocrprep_status refuse_syntax(reader *self, const yaml_parser_t *parser, const char *text, size_t size)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return FAIL_MEMORY(self->error);
    if (parser->error != YAML_READER_ERROR)
        return refuse_line(self, parser, text, size);
    size_t line = 0;
    for (size_t i = 0; i < MIN(size, parser->problem_offset); i++)
        line += text[i] == '\n';
    return refuse_at(self, line, "this is not UTF-8 text, or it has a control character");
}

static bool has_anchor(const yaml_event_t *event)
{
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
}

/* A first pass, which stops at the first thing past a limit. */
static ocrprep_status check_events(reader *self, yaml_parser_t *parser, const char *text, size_t size)
{
    int depth = 0, anchors = 0, roots = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_syntax(self, parser, text, size);
        type = event.type;
        size_t line = event.start_mark.line;
        anchors += has_anchor(&event);
        yaml_event_delete(&event);
        if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT)
            roots += depth++ == 0;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        if (depth > MAX_DEPTH)
            return refuse_at(self, line, "lists and maps are nested too deeply");
        if (anchors > MAX_ANCHORS)
            return refuse_at(self, line, "there are too many anchors");
        if (roots > 1)
            return refuse_at(self, line, "a second document starts here, and a file holds one pipeline");
    }
    return OCRPREP_OK;
}

static ocrprep_status load_document(reader *self, yaml_parser_t *parser, const char *text, size_t size)
{
    return yaml_parser_load(parser, &self->document) ? OCRPREP_OK : refuse_syntax(self, parser, text, size);
}

static ocrprep_status with_parser(reader *self, const char *text, size_t size,
                                  ocrprep_status (*pass)(reader *, yaml_parser_t *, const char *, size_t))
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_MEMORY(self->error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    ocrprep_status status = pass(self, &parser, text, size);
    yaml_parser_delete(&parser);
    return status;
}

ocrprep_status reader_open(reader *self, const char *text, size_t size)
{
    TRY(with_parser(self, text, size, check_events));
    return with_parser(self, text, size, load_document);
}

static int node_line(const yaml_node_t *node)
{
    return (int)node->start_mark.line + 1;
}

ocrprep_status reader_place(reader *self, const yaml_node_t *node, ocrprep_status status)
{
    if (status != OCRPREP_OK && self->current)
        pipeline_blame(self->pipeline, self->current, node_line(node), self->error);
    else if (status != OCRPREP_OK)
        error_prefix(self->error, "%s:%d", self->pipeline->path, node_line(node));
    return status;
}

ocrprep_status reader_refuse_name(reader *self, const yaml_node_t *node, const char *what, const suggestion *nearest)
{
    if (nearest->best)
        return REFUSE(self, node, "unknown %s '%s'; did you mean '%s'?", what, nearest->typed, nearest->best);
    const char *hint = strchr(nearest->typed, ':') ? " (a space must follow a colon)" : "";
    return REFUSE(self, node, "unknown %s '%s'%s", what, nearest->typed, hint);
}

bool node_is_null(const yaml_node_t *node)
{
    if (!node)
        return true;
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *text = (const char *)node->data.scalar.value;
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

size_t node_count(const yaml_node_t *node)
{
    if (node && node->type == YAML_SEQUENCE_NODE)
        return node->data.sequence.items.top - node->data.sequence.items.start;
    if (node && node->type == YAML_MAPPING_NODE)
        return node->data.mapping.pairs.top - node->data.mapping.pairs.start;
    return 0;
}

yaml_node_t *reader_item(reader *self, const yaml_node_t *list, size_t index)
{
    return yaml_document_get_node(&self->document, list->data.sequence.items.start[index]);
}

ocrprep_status reader_expect(reader *self, const yaml_node_t *node, yaml_node_type_t type, const char *what)
{
    static const char *const names[] = {
        [YAML_SCALAR_NODE] = "a single value",
        [YAML_SEQUENCE_NODE] = "a list",
        [YAML_MAPPING_NODE] = "a map of 'name: value'",
    };
    if (node_is_null(node) && type != YAML_SCALAR_NODE)
        return OCRPREP_OK;
    return node->type == type ? OCRPREP_OK : REFUSE(self, node, "%s must be %s", what, names[type]);
}

ocrprep_status reader_text(reader *self, const yaml_node_t *node, const char *what, const char **text)
{
    TRY(reader_expect(self, node, YAML_SCALAR_NODE, what));
    *text = (const char *)node->data.scalar.value;
    return strlen(*text) == node->data.scalar.length ? OCRPREP_OK : REFUSE(self, node, "%s holds a NUL", what);
}

/* The index of the first pair with this key, or the count. */
static size_t key_index(reader *self, const yaml_node_t *map, const char *name)
{
    size_t index = 0;
    for (; index < node_count(map); index++) {
        const yaml_node_t *key = yaml_document_get_node(&self->document, map->data.mapping.pairs.start[index].key);
        if (key->type == YAML_SCALAR_NODE && strcmp((const char *)key->data.scalar.value, name) == 0)
            break;
    }
    return index;
}

ocrprep_status reader_entry(reader *self, const yaml_node_t *map, size_t index, entry *found)
{
    yaml_node_pair_t pair = map->data.mapping.pairs.start[index];
    found->key = yaml_document_get_node(&self->document, pair.key);
    found->value = yaml_document_get_node(&self->document, pair.value);
    if (index == PIPELINE_MAX_ENTRIES)
        return REFUSE(self, found->key, "a map has at most %d keys", PIPELINE_MAX_ENTRIES);
    TRY(reader_text(self, found->key, "a key", &found->name));
    if (key_index(self, map, found->name) < index)
        return REFUSE(self, found->key, "'%s' is given twice", found->name);
    return OCRPREP_OK;
}

const yaml_node_t *reader_find(reader *self, const yaml_node_t *map, const char *name)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    size_t index = key_index(self, map, name);
    if (index == node_count(map))
        return NULL;
    return yaml_document_get_node(&self->document, map->data.mapping.pairs.start[index].value);
}

ocrprep_status reader_step_entry(reader *self, const yaml_node_t *item, entry *found)
{
    self->current = NULL;
    *found = (entry){.key = item};
    if (item->type == YAML_SCALAR_NODE)
        return reader_text(self, item, "a step", &found->name);
    if (item->type != YAML_MAPPING_NODE || node_count(item) != 1)
        return REFUSE(self, item, "a step is '- name' or '- name: {parameters}', with any further lines indented more");
    return reader_entry(self, item, 0, found);
}

ocrprep_status reader_add_step(reader *self, const yaml_node_t *node, const step_kind *kind, step **added)
{
    step_list *steps = &self->pipeline->steps;
    self->current = NULL;
    if (steps->count == PIPELINE_MAX_ENTRIES)
        return REFUSE(self, node, "a pipeline has at most %d steps", PIPELINE_MAX_ENTRIES);
    *added = LIST_ADD(steps);
    if (!*added)
        return FAIL_MEMORY(self->error);
    step_begin(*added, kind);
    (*added)->number = (int)steps->count;
    (*added)->line = node_line(node);
    self->current = *added;
    return OCRPREP_OK;
}

static ocrprep_status load_tensor(reader *self, const char *name, ocrprep_tensor **tensor)
{
    char *folder = path_folder(self->pipeline->path);
    char *path = folder ? path_join(folder, name) : NULL;
    ocrprep_status status = path ? ocrprep_tensor_load(path, tensor, self->error) : FAIL_MEMORY(self->error);
    if (path && status != OCRPREP_OK)
        error_prefix(self->error, "%s", path);
    free(folder);
    free(path);
    return status;
}

static ocrprep_status set_scalar(reader *self, step *target, const parameter *row, const yaml_node_t *node)
{
    const char *text;
    TRY(reader_text(self, node, row->name, &text));
    if (row->type == PARAMETER_TENSOR)
        return reader_place(self, node, load_tensor(self, text, &target->values.file));
    return reader_place(self, node, step_set(target, row, text, self->error));
}

/* `levels` of lists are read as one: a matrix may be written as rows. */
static ocrprep_status set_numbers(reader *self, step *target, const parameter *row, const yaml_node_t *node, int levels)
{
    if (node->type != YAML_SEQUENCE_NODE || levels == 0)
        return set_scalar(self, target, row, node);
    for (size_t i = 0; i < node_count(node); i++)
        TRY(set_numbers(self, target, row, reader_item(self, node, i), levels - 1));
    return OCRPREP_OK;
}

ocrprep_status reader_set(reader *self, step *target, const entry *given)
{
    suggestion nearest = {.typed = given->name};
    const parameter *row = target->kind->parameters;
    for (; row && row->name && strcmp(row->name, given->name) != 0; row++)
        suggestion_offer(&nearest, row->name);
    if (!row || !row->name)
        return reader_refuse_name(self, given->key, "parameter", &nearest);
    if (node_is_null(given->value))
        return REFUSE(self, given->key, "%s has no value", row->name);
    if (row->type != PARAMETER_NUMBERS)
        return set_scalar(self, target, row, given->value);
    *(numbers *)((char *)&target->values + row->offset) = (numbers){.bare = given->value->type == YAML_SCALAR_NODE};
    return set_numbers(self, target, row, given->value, 2);
}

ocrprep_status reader_add_setting(reader *self, const yaml_node_t *node, const char *section, const char *name,
                                  const char *value)
{
    pipeline_setting *added = LIST_ADD(&self->pipeline->settings);
    if (!added)
        return FAIL_MEMORY(self->error);
    *added = (pipeline_setting){section, strdup(name), strdup(value), node_line(node)};
    return added->name && added->value ? OCRPREP_OK : FAIL_MEMORY(self->error);
}
