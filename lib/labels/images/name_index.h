/* Finds a file among many by its name, when the path to it has changed. Start with {0}. */
#ifndef LABELS_IMAGES_NAME_INDEX_H
#define LABELS_IMAGES_NAME_INDEX_H

#include <jansson.h>

#include "core/text.h"

typedef struct file_name {
    const char *path;
    bool stem_only; /* it has no extension, whatever dots it holds */
    int page;       /* only the same number matches */
} file_name;

typedef struct name_index {
    text_list paths;
    json_t *stems; /* a page's number and a stem in lower case, to positions in `paths` */
} name_index;

typedef enum name_match { MATCH_NONE, MATCH_ONE, MATCH_SEVERAL } name_match;

ocrprep_status name_index_add(name_index *index, file_name name, ocrprep_error *error);
/* The stem must match, in any letter case. Of several, the same extension wins, and then the most folders in common.
 * *position counts the calls that added names. Several threads may search at once. */
name_match name_index_find(const name_index *index, file_name name, size_t *position);
void name_index_free(name_index *index);

#endif
