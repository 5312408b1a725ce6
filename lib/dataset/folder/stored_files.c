#include "dataset/folder/stored_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text.h"
#include "store/disk.h"

ocrprep_status stored_file_write(const char *folder, const char *path, const buffer *bytes, ocrprep_error *error)
{
    TRY(buffer_status(bytes, error));
    char *whole = path_join(folder, path);
    ocrprep_status status = whole ? disk_replace(whole, bytes->data, bytes->size, error) : FAIL_MEMORY(error);
    free(whole);
    return status;
}

static ocrprep_status remove_file(const char *path, ocrprep_error *error)
{
    if (unlink(path) == 0 || errno == ENOENT || errno == ENOTDIR)
        return OCRPREP_OK;
    return FAIL_ERRNO(error, "cannot remove %s", path);
}

bool stored_name_is_inside(const char *name)
{
    return *name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

static ocrprep_status remove_stored(const char *folder, const char *name, int length, ocrprep_error *error)
{
    static const char *const suffixes[] = {DUPLICATE_SUFFIX, PART_SUFFIX, ""}; /* the longest first */
    char *path = text_format("%s/%.*s%s", folder, length, name, suffixes[0]);
    if (!path)
        return FAIL_MEMORY(error);
    char *inside = path + strlen(folder) + 1;
    ocrprep_status status = OCRPREP_OK;
    if (stored_name_is_inside(inside)) {
        for (size_t i = 0; i < COUNT_OF(suffixes) && status == OCRPREP_OK; i++) {
            memcpy(inside + length, suffixes[i], strlen(suffixes[i]) + 1);
            status = remove_file(path, error);
        }
        for (char *slash; (slash = strrchr(inside, '/'));) {
            *slash = '\0';
            if (rmdir(path) != 0)
                break;
        }
    }
    free(path);
    return status;
}

ocrprep_status stored_files_remove(const char *folder, const char *paths, ocrprep_error *error)
{
    for (int length; *(paths += strspn(paths, "\t")); paths += length) {
        length = (int)strcspn(paths, "\t");
        TRY(remove_stored(folder, paths, length, error));
    }
    return OCRPREP_OK;
}
