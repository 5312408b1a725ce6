#include "labels/folders/ppocrlabel.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"

static bool is_named(const char *path, const char *name)
{
    return strcmp(path_name(path), name) == 0;
}

/* By the bytes of their names, the other two are in order already, and the proposals come before both. */
void ppocrlabel_order_files(text_list *paths)
{
    for (size_t i = paths->count; i-- > 0;) {
        char *path = paths->items[i];
        if (!is_named(path, PROPOSED_LABELS))
            continue;
        size_t length = path_name(path) - path, place = i;
        for (size_t k = i + 1; k < paths->count && strncmp(paths->items[k], path, length) == 0; k++)
            if (strcmp(paths->items[k] + length, CONFIRMED_LABELS) == 0 ||
                strcmp(paths->items[k] + length, CONFIRMED_LIST) == 0)
                place = k;
        memmove(paths->items + i, paths->items + i + 1, (place - i) * sizeof *paths->items);
        paths->items[place] = path;
    }
}

/* The editor's paths start with the folder's name, which may have changed, or are whole ones from Windows. */
static const char *image_name(const char *path)
{
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

/* Paths are the keys of `confirmed`: those of confirmed images, and that of CONFIRMED_LABELS if it had a fault. */
static const char *path_beside(const char *file, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s%s", (int)(path_name(file) - file), file, name);
    return path;
}

ocrprep_status ppocrlabel_read_list(json_t *confirmed, label_file *file, ocrprep_error *error)
{
    char path[PATH_MAX];
    if (access(path_beside(file->path, CONFIRMED_LABELS, path), F_OK) != 0 || json_object_get(confirmed, path))
        return OCRPREP_OK;
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));) {
        char *image = strsep(&line, "\t");
        use_forward_slashes(image);
        const char *name = path_name(image), *key = name - (name > image);
        while (key > image && key[-1] != '/') /* as the other two files name it: with one folder */
            key--;
        label_item *item;
        if (!json_object_get(confirmed, path_beside(file->path, name, path)) && *name && access(path, F_OK) == 0)
            TRY(label_file_add_page(file, key, &item, error));
    }
    return OCRPREP_OK;
}

ocrprep_status ppocrlabel_note_page(json_t *confirmed, label_item *item, bool *is_replaced, ocrprep_error *error)
{
    char path[PATH_MAX];
    path_beside(item->file, image_name(item->name), path);
    *is_replaced = false;
    if (is_named(item->file, CONFIRMED_LABELS) || is_named(item->file, CONFIRMED_LIST))
        return json_object_set_new_nocheck(confirmed, path, json_null()) ? FAIL_MEMORY(error) : OCRPREP_OK;
    if (!is_named(item->file, PROPOSED_LABELS) || item->unreadable)
        return OCRPREP_OK;
    *is_replaced = json_object_get(confirmed, path) != NULL;
    bool has_confirmed = access(path_beside(item->file, CONFIRMED_LABELS, path), F_OK) == 0;
    return has_confirmed ? page_warn(item->page, error, UNCONFIRMED_WARNING) : OCRPREP_OK;
}
