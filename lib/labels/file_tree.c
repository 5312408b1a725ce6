#include "labels/file_tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"

typedef struct tree_level {
    const struct tree_level *parent;
    struct stat facts;
} tree_level;

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool leads_back(const tree_level *level)
{
    for (const tree_level *above = level->parent; above; above = above->parent)
        if (above->facts.st_dev == level->facts.st_dev && above->facts.st_ino == level->facts.st_ino)
            return true;
    return false;
}

/* The C library's fts_read() would leave files out in silence when memory runs short. */
static ocrprep_status visit_path(const char *path, const tree_level *parent, tree_visitor *visit, void *context,
                                 ocrprep_error *error)
{
    tree_level level = {parent};
    if (stat(path, &level.facts) != 0) {
        ocrprep_status status = FAIL_ERRNO(error, "cannot read %s", path);
        bool is_dead_link = lstat(path, &level.facts) == 0;
        return is_dead_link ? OCRPREP_OK : status;
    }
    bool is_folder = S_ISDIR(level.facts.st_mode);
    if (is_folder ? leads_back(&level) : !S_ISREG(level.facts.st_mode))
        return OCRPREP_OK;
    ocrprep_status status = visit(context, path, is_folder, error);
    if (status != OCRPREP_OK || !is_folder)
        return status == OCRPREP_END ? OCRPREP_OK : status;
    if (access(path, R_OK) != 0)
        return FAIL_ERRNO(error, "cannot read %s", path);

    text_list names = {0};
    status = folder_list(path, &names, error);
    if (names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    for (size_t i = 0; i < names.count && status == OCRPREP_OK; i++) {
        if (names.items[i][0] == '.')
            continue;
        char *inner = path_join(path, names.items[i]);
        status = inner ? visit_path(inner, &level, visit, context, error) : FAIL_MEMORY(error);
        free(inner);
    }
    text_list_free(&names);
    return status;
}

ocrprep_status file_tree_visit(const char *path, tree_visitor *visit, void *context, ocrprep_error *error)
{
    return visit_path(path, NULL, visit, context, error);
}
