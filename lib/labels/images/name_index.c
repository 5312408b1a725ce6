#include "labels/images/name_index.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"

#define MOST_FOLDERS 8     /* that are compared */
#define MOST_CANDIDATES 64 /* with as many folders in common; more than these are taken to be a tie */

enum { RANK_SAME_CASE = 1, RANK_FOLDER = 2, RANK_EXTENSION = 1 << 10, RANK_AGREES = 1 << 11 };
/* Seeds that keep the kinds of key in one table apart. */
enum { KEY_PATH = 1, KEY_FOLDER, KEY_ENDS_HERE };

typedef struct name_link {
    uint32_t position;
    uint32_t next; /* 1 + its index, or 0 */
} name_link;

/* A name's folders, the nearest first. */
typedef struct folder_chain {
    uint64_t keys[MOST_FOLDERS + 1]; /* of the stem with none of them, one, two and so on */
    uint64_t nearest;                /* a key of the first alone */
    int count, below_root;
} folder_chain;

static uint64_t hash_any_case(const char *text, size_t length, uint64_t seed)
{
    char lower[NAME_MAX];
    length = MIN(length, sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = text[i] >= 'A' && text[i] <= 'Z' ? text[i] + 'a' - 'A' : text[i];
    return hash_bytes(lower, length, seed);
}

static bool says_only_the_kind(const char *folder, size_t length)
{
    static const char *const kinds[] = {
        ".",   "..",   "image", "images",     "img",         "imgs",         "scans",        "pages",
        "png", "jpg",  "jpeg",  "tif",        "tiff",        "label",        "labels",       "gt",
        "ann", "xml",  "json",  "annotation", "annotations", "ground-truth", "ground_truth", "groundtruth",
        "txt", "page", "alto",  "hocr",       "ocr",         "words",        "box",          "boxes",
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strlen(kinds[i]) == length && strncasecmp(folder, kinds[i], length) == 0)
            return true;
    return length == 0;
}

static folder_chain chain_of(file_name name)
{
    const char *stem = path_name(name.path);
    size_t length = name.stem_only ? strlen(stem) : (size_t)(path_extension(stem) - stem);
    folder_chain chain = {{hash_any_case(stem, length, (uint64_t)name.page << 8)}};
    for (const char *start = stem; start > name.path && chain.count < MOST_FOLDERS;) {
        const char *end = --start;
        while (start > name.path && start[-1] != '/')
            start--;
        if (says_only_the_kind(start, (size_t)(end - start)))
            continue;
        if (chain.count == 0)
            chain.nearest = hash_any_case(start, (size_t)(end - start), KEY_FOLDER);
        chain.keys[chain.count + 1] = hash_any_case(start, (size_t)(end - start), chain.keys[chain.count]);
        chain.count++;
        chain.below_root += (size_t)(start - name.path) >= name.root_length;
    }
    return chain;
}

bool name_has_own_folder(file_name name)
{
    return chain_of(name).below_root > 0;
}

bool name_shares_folder(file_name name, const char *path)
{
    return chain_of(name).nearest == chain_of((file_name){path}).nearest;
}

static uint64_t path_key(file_name name)
{
    return hash_bytes(name.path, strlen(name.path), (uint64_t)name.page << 8 | KEY_PATH);
}

static uint64_t end_key(uint64_t key)
{
    return hash_bytes(&key, sizeof key, KEY_ENDS_HERE);
}

/* Puts the latest name at the head of a list. */
static ocrprep_status add_link(name_index *index, uint64_t key, ocrprep_error *error)
{
    name_link *link = index->links.count < UINT32_MAX ? LIST_ADD(&index->links) : NULL;
    if (!link)
        return FAIL_MEMORY(error);
    *link = (name_link){(uint32_t)index->names.count - 1, (uint32_t)key_map_get(&index->lists, key)};
    return key_map_put(&index->lists, key, index->links.count, error);
}

ocrprep_status name_index_add(name_index *index, file_name name, ocrprep_error *error)
{
    char *path = strdup(name.path);
    file_name *added = path ? LIST_ADD(&index->names) : NULL;
    if (!added) {
        free(path);
        return FAIL_MEMORY(error);
    }
    *added = (file_name){path, name.stem_only, name.page, name.root_length};
    if (key_map_get(&index->lists, path_key(name))) /* the first of one path stands for all */
        return OCRPREP_OK;
    folder_chain chain = chain_of(name);
    for (int depth = 0; depth <= chain.count; depth++)
        TRY(add_link(index, chain.keys[depth], error));
    TRY(add_link(index, end_key(chain.keys[chain.count]), error));
    if (chain.count > 0)
        TRY(key_map_put(&index->lists, chain.nearest, true, error));
    return add_link(index, path_key(name), error);
}

static int folders_in_common(const char *a, const char *b)
{
    size_t i = path_name(a) - a, j = path_name(b) - b;
    int count = 0;
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
        count += a[i - 1] != '/' && (i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
    return MIN(count, MOST_FOLDERS);
}

static int rank_match(const char *candidate, const char *wanted)
{
    const char *stem = path_name(candidate);
    return RANK_EXTENSION * (strcasecmp(stem, path_name(wanted)) == 0) +
           RANK_FOLDER * folders_in_common(candidate, wanted) +
           RANK_SAME_CASE * (strncmp(stem, path_name(wanted), path_extension(stem) - stem) == 0);
}

/* For two chains whose first `depth` folders are the same, and no more. */
static name_match compare_chains(const name_index *index, const folder_chain *wanted, const folder_chain *candidate,
                                 int depth)
{
    if (depth == wanted->count || depth == candidate->count)
        return MATCH_ONE;
    int below_root = (depth < wanted->below_root) + (depth < candidate->below_root);
    /* If other files lie in a folder of the wanted name, that folder has not been renamed. */
    bool is_not_renamed = depth == 0 && below_root > 0 && key_map_get(&index->lists, wanted->nearest);
    return below_root == 2 || is_not_renamed ? MATCH_NONE : below_root == 1 ? MATCH_LOOSE : MATCH_ONE;
}

/* Sets *too_many if the list was not followed to its end. */
static name_match choose(const name_index *index, file_name name, const folder_chain *wanted, int depth, uint64_t key,
                         size_t *position, bool *too_many)
{
    name_match match = MATCH_NONE;
    int best = -1, tried = 0;
    uint64_t next = key_map_get(&index->lists, key);
    for (; next && tried < MOST_CANDIDATES; next = index->links.items[next - 1].next, tried++) {
        size_t at = index->links.items[next - 1].position;
        folder_chain candidate = chain_of(index->names.items[at]);
        name_match fit = compare_chains(index, wanted, &candidate, depth);
        int rank = rank_match(index->names.items[at].path, name.path) + RANK_AGREES * (fit == MATCH_ONE);
        if (fit == MATCH_NONE || rank < best)
            continue;
        match = rank > best ? fit : MATCH_SEVERAL;
        best = rank;
        *position = at;
    }
    *too_many = next != 0;
    return match;
}

name_match name_index_find(const name_index *index, file_name name, size_t *position)
{
    uint64_t same_path = key_map_get(&index->lists, path_key(name));
    if (same_path) {
        *position = index->links.items[same_path - 1].position;
        return MATCH_ONE;
    }
    folder_chain wanted = chain_of(name);
    int depth = wanted.count;
    while (depth > 0 && !key_map_get(&index->lists, wanted.keys[depth]))
        depth--;
    bool too_many;
    name_match match = choose(index, name, &wanted, depth, wanted.keys[depth], position, &too_many);
    if (!too_many)
        return match;
    name_match agreeing = choose(index, name, &wanted, depth, end_key(wanted.keys[depth]), position, &too_many);
    if (agreeing == MATCH_ONE && !too_many && depth < wanted.count)
        return MATCH_ONE;
    return match == MATCH_NONE && agreeing == MATCH_NONE ? MATCH_NONE : MATCH_SEVERAL;
}

void name_index_free(name_index *index)
{
    for (size_t i = 0; i < index->names.count; i++)
        free((char *)index->names.items[i].path);
    free(index->names.items);
    free(index->links.items);
    key_map_free(&index->lists);
    *index = (name_index){0};
}

ocrprep_status name_roots_add(name_roots *roots, const char *path, ocrprep_error *error)
{
    size_t length = path_is_folder(path) ? strlen(path) : (size_t)(path_name(path) - path);
    while (length > 0 && path[length - 1] == '/')
        length--;
    size_t start = length;
    while (start > 0 && path[start - 1] != '/')
        start--;
    TRY(key_map_put(roots, hash_any_case(path + start, length - start, KEY_FOLDER), true, error));
    return key_map_put(roots, hash_bytes(path, length, 0), true, error);
}

bool name_roots_have_folder_of(const name_roots *roots, file_name name)
{
    folder_chain chain = chain_of(name);
    return chain.count > 0 && key_map_get(roots, chain.nearest);
}

size_t name_root_length(const name_roots *roots, const char *path)
{
    for (size_t length = (size_t)(path_name(path) - path); length > 0; length--)
        if (path[length - 1] == '/' && key_map_get(roots, hash_bytes(path, length - 1, 0)))
            return length;
    return 0;
}
