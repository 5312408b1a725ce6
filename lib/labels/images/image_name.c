#include "labels/images/image_name.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"

/* NULL, with errno set, on failure. A link keeps its own name. */
static char *absolute_path(const char *path)
{
    char *folder = path_folder(path);
    char *real = folder ? realpath(folder, NULL) : NULL;
    char *absolute = real ? path_join(real, path_name(path)) : NULL;
    free(folder);
    free(real);
    return absolute;
}

/* Both are absolute, and `folder` ends in a slash. */
static char *relative_path(const char *path, const char *folder)
{
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == folder[i]; i++)
        if (path[i] == '/')
            shared = i + 1;
    buffer out = {0};
    for (const char *rest = folder + shared; *rest; rest++)
        if (*rest == '/')
            buffer_add_text(&out, "../");
    buffer_add_text(&out, path + shared);
    if (out.failed)
        buffer_free(&out);
    return out.data;
}

static char *path_from(const char *folder, const char *absolute)
{
    char *real = realpath(folder, NULL);
    if (!real)
        return errno == ENOMEM ? NULL : strdup(absolute);
    char *start = path_join(real, "");
    char *relative = start ? relative_path(absolute, start) : NULL;
    free(real);
    free(start);
    return relative;
}

static char *last_two_parts(const char *path)
{
    const char *start = path_name(path);
    if (start > path)
        start--;
    while (start > path && start[-1] != '/')
        start--;
    return strdup(start);
}

char *image_name_for(const char *path, const char *folder, image_naming naming, image_paths style)
{
    if (style == PATHS_NAME || (style == PATHS_AUTO && naming == NAMED_BY_NAME))
        return strdup(path_name(path));
    if (style == PATHS_AUTO && (naming == NAMED_AS_GIVEN || (naming == NAMED_BY_PATH && !folder)))
        return strdup(path);

    char *absolute = access(path, F_OK) == 0 ? absolute_path(path) : NULL, *name;
    if (!absolute && errno == ENOMEM)
        return NULL;
    if (style == PATHS_AUTO && naming == NAMED_BY_FOLDER)
        name = last_two_parts(absolute ? absolute : path);
    else if (style == PATHS_AUTO && absolute)
        name = path_from(folder, absolute);
    else
        name = strdup(absolute ? absolute : path);
    free(absolute);
    return name;
}
