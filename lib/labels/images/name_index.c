#include "labels/images/name_index.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"

#define KEY_SIZE (NAME_MAX + 16)

enum { RANK_SAME_CASE = 1, RANK_FOLDER = 2, RANK_EXTENSION = 1 << 20 };

static void make_key(file_name name, char key[KEY_SIZE])
{
    const char *stem = path_name(name.path);
    size_t length = name.stem_only ? strlen(stem) : (size_t)(path_extension(stem) - stem);
    snprintf(key, KEY_SIZE, "%d/%.*s", name.page, (int)length, stem);
    for (; *key; key++)
        if (*key >= 'A' && *key <= 'Z')
            *key += 'a' - 'A';
}

ocrprep_status name_index_add(name_index *index, file_name name, ocrprep_error *error)
{
    char key[KEY_SIZE];
    make_key(name, key);
    if (!index->stems)
        index->stems = json_object();
    if (!json_object_get(index->stems, key) && json_object_set_new_nocheck(index->stems, key, json_array()))
        return FAIL_MEMORY(error);
    TRY(text_list_add(&index->paths, name.path, error));
    json_t *positions = json_object_get(index->stems, key);
    return json_array_append_new(positions, json_integer(index->paths.count - 1)) ? FAIL_MEMORY(error) : OCRPREP_OK;
}

static int folders_in_common(const char *a, const char *b)
{
    size_t i = path_name(a) - a, j = path_name(b) - b;
    int count = 0;
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
        count += a[i - 1] != '/' && (i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
    return count;
}

static int rank_match(const char *candidate, const char *wanted)
{
    const char *stem = path_name(candidate);
    return RANK_EXTENSION * (strcasecmp(stem, path_name(wanted)) == 0) +
           RANK_FOLDER * folders_in_common(candidate, wanted) +
           RANK_SAME_CASE * (strncmp(stem, path_name(wanted), path_extension(stem) - stem) == 0);
}

name_match name_index_find(const name_index *index, file_name name, size_t *position)
{
    char key[KEY_SIZE];
    make_key(name, key);
    const json_t *positions = json_object_get(index->stems, key);
    name_match match = MATCH_NONE;
    int best = -1;
    for (size_t i = 0; i < json_array_size(positions); i++) {
        size_t at = json_integer_value(json_array_get(positions, i));
        const char *candidate = index->paths.items[at];
        int rank = strcmp(candidate, name.path) == 0 ? INT_MAX : rank_match(candidate, name.path);
        if (rank > best) {
            best = rank;
            *position = at;
            match = MATCH_ONE;
        } else if (rank == best && strcmp(candidate, index->paths.items[*position]) != 0) {
            match = MATCH_SEVERAL;
        }
    }
    return match;
}

void name_index_free(name_index *index)
{
    text_list_free(&index->paths);
    json_decref(index->stems);
    *index = (name_index){0};
}
