/* What the readers of PaddleX's and docTR's files share. */
#include "pipeline/reader.h"

#include <stdio.h>
#include <string.h>

/* An alias could repeat a long name without end. */
#define LONGEST_CLASS 1024

ocrprep_status reader_add_named_step(reader *self, const entry *given, const char *name, step **added)
{
    return reader_add_step(self, given->key, step_kind_named(name), added);
}

ocrprep_status reader_take(reader *self, const entry *given, const char *key, step *target, const char *name)
{
    const yaml_node_t *value = reader_find(self, given->value, key);
    return node_is_null(value) ? OCRPREP_OK : reader_set(self, target, &(entry){name, value, value});
}

ocrprep_status reader_take_pair(reader *self, const yaml_node_t *node, size_t first, step *target, const char *one,
                                const char *other)
{
    bool listed = node->type == YAML_SEQUENCE_NODE;
    if (listed && node_count(node) != first + 2)
        return REFUSE(self, node, "the size must have %zu numbers", first + 2);
    TRY(reader_set(self, target, &(entry){one, node, listed ? reader_item(self, node, first) : node}));
    return reader_set(self, target, &(entry){other, node, listed ? reader_item(self, node, first + 1) : node});
}

ocrprep_status reader_text_or(reader *self, const yaml_node_t *map, const char *key, const char *fallback,
                              const char **text)
{
    const yaml_node_t *node = reader_find(self, map, key);
    *text = fallback;
    return node_is_null(node) ? OCRPREP_OK : reader_text(self, node, key, text);
}

ocrprep_status reader_add_line_size(reader *self, const yaml_node_t *node, const step *resize)
{
    char height[16], width[16];
    snprintf(height, sizeof height, "%d", resize->values.height);
    snprintf(width, sizeof width, "%d", resize->values.width);
    TRY(reader_add_setting(self, node, "recognize", "height", height));
    return reader_add_setting(self, node, "recognize", "batch-min-width", width);
}

ocrprep_status reader_add_classes(reader *self, const yaml_node_t *list)
{
    TRY(reader_expect(self, list, YAML_SEQUENCE_NODE, "the list of classes"));
    for (size_t i = 0; i < node_count(list); i++) {
        const char *name;
        TRY(reader_text(self, reader_item(self, list, i), "a class", &name));
        if (strlen(name) > LONGEST_CLASS)
            return REFUSE(self, list, "a class's name is longer than %d bytes", LONGEST_CLASS);
        TRY(text_list_add(&self->pipeline->facts.classes, name, self->error));
    }
    return OCRPREP_OK;
}
