/* Finds a file among many by its name, when the path to it has changed. A search costs the same however many files
 * share the name. Start with {0}.
 *
 * Folders are compared from the file upwards, leaving out those that only say what kind of file they hold, such as
 * images/ and gt/. Two paths agree if one runs out of folders before they differ. Where they differ, and each folder
 * lies below its path's root, as in scans/book1/1.png and scans/book2/1.png, they contradict each other. */
#ifndef LABELS_IMAGES_NAME_INDEX_H
#define LABELS_IMAGES_NAME_INDEX_H

#include "core/key_map.h"
#include "core/text.h"

typedef struct file_name {
    const char *path;
    bool stem_only; /* it has no extension, whatever dots it holds */
    int page;       /* only the same number matches */
    /* How many bytes at the path's start are a folder that the user named, which may have been called anything. */
    size_t root_length;
} file_name;

typedef struct name_index {
    struct {
        file_name *items; /* they own their paths */
        size_t count, capacity;
    } names;
    struct {
        struct name_link *items;
        size_t count, capacity;
    } links;
    key_map lists; /* from a stem and its nearest folders, to 1 + the index of the last link of those that have them */
} name_index;

typedef enum name_match {
    MATCH_NONE,
    MATCH_ONE,
    MATCH_LOOSE, /* one, but a folder of one path differs from the other's root: it may have been renamed, or be another
                  */
    MATCH_SEVERAL,
} name_match;

ocrprep_status name_index_add(name_index *index, file_name name, ocrprep_error *error);
/* The stem must match, in any letter case, and the folders must not contradict. Of several, the one with the most
 * folders in common wins, and then the one with the same extension. *position is an index of `names`. Several threads
 * may search at once. */
name_match name_index_find(const name_index *index, file_name name, size_t *position);
void name_index_free(name_index *index);

/* Whether a folder below the name's root says more than what kind of file it holds. */
bool name_has_own_folder(file_name name);
/* Whether the nearest such folders of a name and a path are called the same. */
bool name_shares_folder(file_name name, const char *path);

/* The folders that the user named. Start with {0}. */
typedef key_map name_roots;
/* A file's root is its folder. */
ocrprep_status name_roots_add(name_roots *roots, const char *path, ocrprep_error *error);
/* Whether one of them is called as the name's nearest folder is. */
bool name_roots_have_folder_of(const name_roots *roots, file_name name);
/* The `root_length` of a path, by the longest of them that it starts with. */
size_t name_root_length(const name_roots *roots, const char *path);

#endif
