#include "store/place.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"

char *place_of_folder(const char *path)
{
    char *real = realpath(path, NULL);
    if (real || errno == ENOMEM)
        return real;
    if (strcmp(path, ".") == 0 || strcmp(path, "/") == 0) /* the working folder has been removed */
        return strdup("/");
    return place_of_file(path);
}

char *place_of_file(const char *path)
{
    char *typed = path_folder(path);
    char *folder = typed ? place_of_folder(typed) : NULL;
    free(typed);
    const char *name = path_name(path);
    if (!folder || *name == '\0' || strcmp(name, ".") == 0)
        return folder;
    char *place = strcmp(name, "..") == 0 ? path_folder(folder) : path_join(folder, name);
    free(folder);
    return place;
}

static bool starts_with_folder(const char *place, const char *folder, size_t length)
{
    return strncmp(place, folder, length) == 0 && (place[length] == '/' || place[length] == '\0');
}

/* The root counts as empty, so that a slash follows every folder. */
static size_t folder_length(const char *folder)
{
    return strcmp(folder, "/") == 0 ? 0 : strlen(folder);
}

bool place_is_within(const char *folder, const char *place)
{
    return starts_with_folder(place, folder, folder_length(folder));
}

char *place_from(const char *folder, const char *place)
{
    buffer path = {0};
    size_t shared = folder_length(folder);
    while (shared > 0 && !starts_with_folder(place, folder, shared)) {
        buffer_add_text(&path, path.size > 0 ? "/.." : "..");
        while (shared > 0 && folder[--shared] != '/')
            continue;
    }
    const char *rest = place + shared + (place[shared] == '/');
    if (*rest)
        buffer_printf(&path, "%s%s", path.size > 0 ? "/" : "", rest);
    if (path.size == 0)
        buffer_add_char(&path, '.');
    if (path.failed)
        buffer_free(&path);
    return path.data;
}

bool path_exists(const char *path)
{
    return stat(path, &(struct stat){0}) == 0;
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
