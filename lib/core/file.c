#include "core/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"

#define PIPE_READ_SIZE 65536

ocrprep_status file_read_descriptor(int descriptor, size_t limit, buffer *out, ocrprep_error *error)
{
    struct stat facts;
    size_t expected = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    if (expected > limit)
        return FAIL(error, OCRPREP_TOO_LARGE, "the file has %zu bytes; the limit is %zu", expected, limit);

    for (size_t total = 0; total <= limit;) {
        /* One spare byte lets the read that finds the end fit without growing the buffer. */
        size_t wanted = expected > 0 && total <= expected ? expected - total + 1 : PIPE_READ_SIZE;
        size_t before = out->size;
        void *space = buffer_extend(out, wanted);
        if (!space)
            return FAIL_MEMORY(error);
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, space, wanted));
        buffer_truncate(out, before + (size_t)MAX(got, 0));
        if (got <= 0)
            return got == 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read");
        total += (size_t)got;
    }
    return FAIL(error, OCRPREP_TOO_LARGE, "the input is longer than the limit of %zu bytes", limit);
}

ocrprep_status file_read(const char *path, size_t limit, buffer *out, ocrprep_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, "cannot open");
    ocrprep_status status = file_read_descriptor(descriptor, limit, out, error);
    close(descriptor);
    return status;
}

ocrprep_status file_write_descriptor(int descriptor, const char *name, const void *bytes, size_t size,
                                     ocrprep_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + done, size - done));
        if (written < 0)
            return FAIL_ERRNO(error, "cannot write %s", name);
        done += (size_t)written;
    }
    return OCRPREP_OK;
}

bool path_is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool folder_holds(const char *folder, const char *name, struct stat *facts)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX &&
           stat(path, facts ? facts : &(struct stat){0}) == 0;
}

bool errno_is_absence(void)
{
    return errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == EACCES || errno == EPERM ||
           errno == ELOOP || errno == ENAMETOOLONG;
}

static bool make_one_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || (errno == EEXIST && path_is_folder(path));
}

ocrprep_status folder_make(const char *path, ocrprep_error *error)
{
    if (make_one_folder(path))
        return OCRPREP_OK;
    if (errno == ENOENT && strchr(path, '/')) {
        char *parent = path_folder(path);
        ocrprep_status status = parent ? folder_make(parent, error) : FAIL_MEMORY(error);
        free(parent);
        if (status != OCRPREP_OK || make_one_folder(path))
            return status;
    }
    return FAIL_ERRNO(error, "cannot make the folder %s", path);
}

ocrprep_status folder_list(const char *path, text_list *names, ocrprep_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno_is_absence() ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", path);
    ocrprep_status status = OCRPREP_OK;
    for (const struct dirent *entry; status == OCRPREP_OK && (errno = 0, entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = text_list_add(names, entry->d_name, error);
    if (status == OCRPREP_OK && errno != 0)
        status = FAIL_ERRNO(error, "cannot read %s", path);
    closedir(folder);
    return status;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || folder[0] == '\0')
        return strdup(name);
    return text_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, (size_t)MAX(slash - path, 1)) : strdup(".");
}
