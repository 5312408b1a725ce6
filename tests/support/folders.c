#include "support/folders.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/file.h"
#include "store/disk.h"

#define MARK "\n==> "
#define MARK_SIZE (sizeof MARK - 1)

static void unpack_file(const char *folder, const uint8_t *start, const uint8_t *end, file_filter *wanted)
{
    const uint8_t *line_end = memchr(start, '\n', (size_t)(end - start));
    if (!line_end)
        return;
    char *name = strndup((const char *)start, (size_t)(line_end - start));
    char *path = path_join(folder, name), *parent = path_folder(path);
    size_t size = (size_t)(end - line_end - 1);
    if (name[0] != '/' && !strstr(name, "..") && (!wanted || wanted(name, line_end + 1, size)) &&
        folder_make(parent, NULL) == OCRPREP_OK)
        disk_replace(path, line_end + 1, size, NULL);
    free(parent);
    free(path);
    free(name);
}

void folder_unpack(const char *folder, const uint8_t *bytes, size_t size, file_filter *wanted)
{
    const uint8_t *end = bytes + size;
    for (const uint8_t *mark = memmem(bytes, size, MARK, MARK_SIZE); mark;) {
        const uint8_t *start = mark + MARK_SIZE;
        mark = memmem(start, (size_t)(end - start), MARK, MARK_SIZE);
        unpack_file(folder, start, mark ? mark : end, wanted);
    }
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void folder_remove(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *path_of_bytes(const uint8_t *bytes, size_t size)
{
    static char path[32];
    static int descriptor = -1;
    if (descriptor < 0) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    return path;
}
