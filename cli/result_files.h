/* Names for the files that a command makes from its inputs, such that none replaces an input or another of them. */
#ifndef CLI_RESULT_FILES_H
#define CLI_RESULT_FILES_H

#include <stdbool.h>

/* Files by device and inode, whatever they are called. Start with {0}. */
typedef struct file_set {
    void *tree;
} file_set;

/* Does nothing if there is no such file. False if memory ran out. */
bool file_set_add(file_set *set, const char *path);
bool file_set_has(const file_set *set, const char *path);
void file_set_free(file_set *set);

/* FOLDER/STEM.EXTENSION, with "-pPAGE" after the stem unless `page` is 0, and "-2", "-3" and so on if that file is in
 * `taken`. The caller frees it; NULL if memory ran out. */
char *result_path(const file_set *taken, const char *folder, const char *input, int page, const char *extension);

#endif
