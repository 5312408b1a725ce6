#include "labels/folders/class_names.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "labels/syntax/scan.h"

#define SIZE_LIMIT 1000000 /* bytes */
#define MOST_CLASSES 100000

/* As labelImg and Label Studio, Darknet and CVAT, and Ultralytics and Roboflow name it. */
static const char *const list_names[] = {CLASS_LIST, "obj.names", "data.yaml", "dataset.yaml"};

static ocrprep_status read_lines(char *text, text_list *names, ocrprep_error *error)
{
    for (char *line; (line = strsep(&text, "\n"));)
        if (*(line = trim(line)))
            TRY(text_list_add(names, line, error));
    return OCRPREP_OK;
}

static const char *scalar_at(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

/* A list of names, or a map from numbers to names. */
static ocrprep_status read_yaml_names(yaml_document_t *document, const yaml_node_t *node, text_list *names,
                                      ocrprep_error *error)
{
    if (node->type == YAML_SEQUENCE_NODE) {
        for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
             item++)
            TRY(text_list_add(names, scalar_at(document, *item), error));
        return OCRPREP_OK;
    }
    if (node->type != YAML_MAPPING_NODE)
        return FAIL(error, OCRPREP_BAD_DATA, "\"names\" is not a list or a map");
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        int64_t number;
        if (!text_to_integer(scalar_at(document, pair->key), &number) || number < 0 || number >= MOST_CLASSES)
            return FAIL(error, OCRPREP_BAD_DATA, "a key of \"names\" is not a number below %d", MOST_CLASSES);
        while (names->count <= (size_t)number)
            TRY(text_list_printf(names, error, "%zu", names->count));
        TRY(text_replace(&names->items[number], scalar_at(document, pair->value), error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_yaml_root(yaml_document_t *document, text_list *names, ocrprep_error *error)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root || root->type != YAML_MAPPING_NODE)
        return OCRPREP_OK;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top; pair++)
        if (strcmp(scalar_at(document, pair->key), "names") == 0)
            return read_yaml_names(document, yaml_document_get_node(document, pair->value), names, error);
    return OCRPREP_OK;
}

static ocrprep_status read_yaml(const buffer *text, text_list *names, ocrprep_error *error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser))
        return FAIL_MEMORY(error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->size);
    ocrprep_status status;
    if (yaml_parser_load(&parser, &document)) {
        status = read_yaml_root(&document, names, error);
        yaml_document_delete(&document);
    } else {
        status = parser.problem ? FAIL(error, OCRPREP_BAD_DATA, "line %zu: not valid YAML (%s)",
                                       parser.problem_mark.line + 1, parser.problem)
                                : FAIL_MEMORY(error);
    }
    yaml_parser_delete(&parser);
    return status;
}

static ocrprep_status read_list(const char *folder, const char *name, const char *encoding, text_list *names,
                                ocrprep_error *error)
{
    char *path = path_join(folder, name);
    if (!path)
        return FAIL_MEMORY(error);
    buffer text = {0};
    ocrprep_status status = text_file_read(path, encoding, SIZE_LIMIT, &text, error);
    if (status == OCRPREP_OK && text.size)
        status = strcmp(path_extension(name), ".yaml") == 0 ? read_yaml(&text, names, error)
                                                            : read_lines(text.data, names, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", path);
    buffer_free(&text);
    free(path);
    return status;
}

/* How many folders up the list may be: in set/ for set/labels/train, set/train/labels or set/obj_train_data. */
static int most_steps_up(const char *folder)
{
    const char *name = path_name(folder);
    bool is_under_labels = name - folder >= 8 && strncmp(name - 8, "/labels/", 8) == 0;
    return is_under_labels || strcmp(name, "labels") == 0 ? 2 : strncmp(name, "obj_", 4) == 0;
}

ocrprep_status class_names_read(const char *label_path, const char *encoding, text_list *names, ocrprep_error *error)
{
    char folder[PATH_MAX], *given = path_folder(label_path);
    if (!given)
        return FAIL_MEMORY(error);
    bool is_found = realpath(given, folder) != NULL;
    ocrprep_status status = is_found ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", given);
    free(given);
    TRY(status);
    for (int steps = most_steps_up(folder); steps >= 0 && *folder && !names->count; steps--) {
        for (size_t i = 0; i < COUNT_OF(list_names) && !names->count; i++)
            if (folder_holds(folder, list_names[i], NULL))
                TRY(read_list(folder, list_names[i], encoding, names, error));
        *strrchr(folder, '/') = '\0';
    }
    return OCRPREP_OK;
}
