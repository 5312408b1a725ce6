/* Jansson's parser, made safe for when memory runs out. All JSON is parsed through this. */
#ifndef LABELS_SYNTAX_JSON_LOAD_H
#define LABELS_SYNTAX_JSON_LOAD_H

#include <jansson.h>

#include "core/error.h"

/* Fails only for lack of memory. If the text is not JSON, *value is NULL and `fault`, which may be NULL, says why. */
ocrprep_status json_load_text(const char *text, size_t size, size_t flags, json_t **value, json_error_t *fault,
                              ocrprep_error *error);

#endif
