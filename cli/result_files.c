#include "result_files.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct identity {
    unsigned long long device, inode;
} identity;

static bool identify(const char *path, identity *file)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *file = (identity){facts.st_dev, facts.st_ino};
    return true;
}

static int compare(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(identity));
}

bool file_set_has(const file_set *set, const char *path)
{
    identity file;
    return identify(path, &file) && tfind(&file, &set->tree, compare);
}

bool file_set_add(file_set *set, const char *path)
{
    identity file;
    if (!identify(path, &file) || tfind(&file, &set->tree, compare))
        return true;
    identity *kept = malloc(sizeof *kept);
    if (kept)
        *kept = file;
    if (kept && tsearch(kept, &set->tree, compare))
        return true;
    free(kept);
    return false;
}

void file_set_free(file_set *set)
{
    tdestroy(set->tree, free);
}

char *result_path(const file_set *taken, const char *folder, const char *input, int page, const char *extension)
{
    const char *slash = strrchr(input, '/');
    const char *name = strcmp(input, "-") == 0 ? "stdin" : slash ? slash + 1 : input;
    const char *dot = strrchr(name, '.');
    int stem_length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char page_part[16] = "", copy_part[16] = "";
    if (page > 0)
        snprintf(page_part, sizeof page_part, "-p%d", page);
    for (int copy = 2;; copy++) {
        char *path;
        if (asprintf(&path, "%s%s%.*s%s%s.%s", folder, separator, stem_length, name, page_part, copy_part, extension) <
            0)
            return NULL;
        if (!file_set_has(taken, path))
            return path;
        free(path);
        snprintf(copy_part, sizeof copy_part, "-%d", copy);
    }
}
