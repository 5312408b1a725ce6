/* Reading a YAML document into a pipeline: what our own format and the files of models share. */
#ifndef PIPELINE_READER_H
#define PIPELINE_READER_H

#include <yaml.h>

#include "pipeline/pipeline.h"

typedef struct reader {
    yaml_document_t document;
    ocrprep_pipeline *pipeline; /* being filled */
    const step *current;        /* the step being read, which messages name; or NULL */
    ocrprep_error *error;
} reader;

/* Parses the text into self->document, which on success the caller deletes. */
ocrprep_status reader_open(reader *self, const char *text, size_t size);

/* Puts the node's file, line and step before the message, if `status` is a failure. Returns `status`. */
ocrprep_status reader_place(reader *self, const yaml_node_t *node, ocrprep_status status);
/* Fails with a message about the node. */
#define REFUSE(self, node, ...)                                                        \
    (reader_place(self, node, FAIL((self)->error, OCRPREP_BAD_ARGUMENT, __VA_ARGS__)), \
     (ocrprep_status)OCRPREP_BAD_ARGUMENT)
/* Fails because nearest->typed is not the name of any `what`, and offers the nearest. */
ocrprep_status reader_refuse_name(reader *self, const yaml_node_t *node, const char *what, const suggestion *nearest);

/* True of a missing node too. */
bool node_is_null(const yaml_node_t *node);
/* The items of a list or the pairs of a map; 0 for anything else. */
size_t node_count(const yaml_node_t *node);
yaml_node_t *reader_item(reader *self, const yaml_node_t *list, size_t index);

/* Each refuses a node of another type; `what` names it in the message. A null counts as an empty list or map. */
ocrprep_status reader_expect(reader *self, const yaml_node_t *node, yaml_node_type_t type, const char *what);
ocrprep_status reader_text(reader *self, const yaml_node_t *node, const char *what, const char **text);

typedef struct entry {
    const char *name;
    const yaml_node_t *key, *value;
} entry;

/* A map's pair. It refuses a key that came before. */
ocrprep_status reader_entry(reader *self, const yaml_node_t *map, size_t index, entry *found);
/* The value of a key; NULL if it is absent or `map` is no map. */
const yaml_node_t *reader_find(reader *self, const yaml_node_t *map, const char *name);

/* An item of a list of steps: a bare name, or a map of one name to its parameters. */
ocrprep_status reader_step_entry(reader *self, const yaml_node_t *item, entry *found);
/* Appends a step with its defaults, and makes it the current one. */
ocrprep_status reader_add_step(reader *self, const yaml_node_t *node, const step_kind *kind, step **added);
/* Sets the parameter given->name. */
ocrprep_status reader_set(reader *self, step *target, const entry *given);
ocrprep_status reader_add_setting(reader *self, const yaml_node_t *node, const char *section, const char *name,
                                  const char *value);

/* For the files of models. `given` is a name and its parameters there. */

/* The text at a key of a map, or `fallback` if that is absent or null. */
ocrprep_status reader_text_or(reader *self, const yaml_node_t *map, const char *key, const char *fallback,
                              const char **text);
ocrprep_status reader_add_named_step(reader *self, const entry *given, const char *name, step **added);
/* Sets our parameter `name` from the entry's `key`, if it has that. */
ocrprep_status reader_take(reader *self, const entry *given, const char *key, step *target, const char *name);
/* Sets two parameters from a list, which has them at `first` and after it, or from one number for both. */
ocrprep_status reader_take_pair(reader *self, const yaml_node_t *node, size_t first, step *target, const char *one,
                                const char *other);
/* Makes the step's height and width those of a recogniser's lines. */
ocrprep_status reader_add_line_size(reader *self, const yaml_node_t *node, const step *resize);
/* `list` may be NULL. */
ocrprep_status reader_add_classes(reader *self, const yaml_node_t *list);

/* The three formats. */
ocrprep_status read_pipeline_file(reader *self, const yaml_node_t *root);
bool is_paddlex_file(reader *self, const yaml_node_t *root);
ocrprep_status read_paddlex_file(reader *self, const yaml_node_t *root);
bool is_doctr_file(reader *self, const yaml_node_t *root);
ocrprep_status read_doctr_file(reader *self, const yaml_node_t *root);

#endif
