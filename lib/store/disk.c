#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/os.h"

#define WORTH_A_WRITE 65536 /* bytes */

char *partial_path(const char *path, uint64_t writer)
{
    const char *name = path_name(path);
    return text_format("%.*s.%.200s.%016" PRIx64 ".part", (int)(name - path), path, name,
                       hash_bytes(name, strlen(name), writer));
}

bool name_is_partial(const char *name)
{
    size_t length = strlen(name), tail = strlen(".0123456789abcdef.part");
    if (name[0] != '.' || length <= tail)
        return false;
    const char *hash = name + length - tail;
    return hash[0] == '.' && strspn(hash + 1, "0123456789abcdef") == 16 && strcmp(hash + 17, ".part") == 0;
}

static ocrprep_status make_folder_of(const char *path, ocrprep_error *error)
{
    char *folder = path_folder(path);
    ocrprep_status status = folder ? folder_make(folder, error) : FAIL_MEMORY(error);
    free(folder);
    return status;
}

static ocrprep_status open_hidden(partial_file *file, const char *path, uint64_t writer, bool makes_folders,
                                  ocrprep_error *error)
{
    enum { ATTEMPTS = 3 }; /* another thread may find the new folder empty, and remove it */
    *file = (partial_file){strdup(path), partial_path(path, writer), -1};
    if (!file->path || !file->partial)
        return FAIL_MEMORY(error);
    for (int attempt = 1;; attempt++) {
        file->descriptor = open(file->partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file->descriptor >= 0)
            return OCRPREP_OK;
        if (errno != ENOENT || !makes_folders || attempt == ATTEMPTS)
            return FAIL_ERRNO(error, "cannot write %s", path);
        TRY(make_folder_of(path, error));
    }
}

ocrprep_status partial_open(partial_file *file, const char *path, uint64_t writer, ocrprep_error *error)
{
    return open_hidden(file, path, writer, true, error);
}

static bool names_a_descriptor(const char *path)
{
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

ocrprep_status partial_open_named(partial_file *file, const char *path, ocrprep_error *error)
{
    struct stat facts;
    *file = (partial_file){.descriptor = -1};
    if (stat(path, &facts) != 0)
        return open_hidden(file, path, 0, false, error);
    if (!S_ISREG(facts.st_mode) || names_a_descriptor(path)) {
        TRY(text_replace(&file->path, path, error));
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return file->descriptor >= 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot write %s", path);
    }
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return FAIL_ERRNO(error, "cannot write %s", path);
    TRY(open_hidden(file, target, 0, false, error));
    (void)fchmod(file->descriptor, facts.st_mode & ACCESSPERMS);
    return OCRPREP_OK;
}

static ocrprep_status write_through(partial_file *file, const void *bytes, size_t size, ocrprep_error *error)
{
    TRY(file_write_descriptor(file->descriptor, file->path, file->waiting.data, file->waiting.size, error));
    buffer_truncate(&file->waiting, 0);
    return file_write_descriptor(file->descriptor, file->path, bytes, size, error);
}

ocrprep_status partial_append(partial_file *file, const void *bytes, size_t size, ocrprep_error *error)
{
    if (file->waiting.size + size >= WORTH_A_WRITE)
        return write_through(file, bytes, size, error);
    if (size > 0)
        buffer_add(&file->waiting, bytes, size);
    return buffer_status(&file->waiting, error);
}

ocrprep_status partial_close(partial_file *file, const void *bytes, size_t size, ocrprep_error *error)
{
    if (file->descriptor < 0)
        return OCRPREP_OK;
    ocrprep_status status = write_through(file, bytes, size, error);
    if (close(file->descriptor) != 0 && status == OCRPREP_OK) /* on NFS, the first news of a full disk */
        status = FAIL_ERRNO(error, "cannot write %s", file->path);
    file->descriptor = -1;
    buffer_free(&file->waiting);
    return status;
}

ocrprep_status partial_rename(partial_file *file, ocrprep_error *error)
{
    if (file->partial && rename(file->partial, file->path) != 0)
        return FAIL_ERRNO(error, "cannot write %s", file->path);
    free(file->partial);
    file->partial = NULL;
    return OCRPREP_OK;
}

void partial_free(partial_file *file)
{
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    if (file->partial)
        unlink(file->partial);
    free(file->partial);
    free(file->path);
    buffer_free(&file->waiting);
    *file = (partial_file){0};
}

ocrprep_status disk_replace(const char *path, const void *bytes, size_t size, ocrprep_error *error)
{
    partial_file file;
    ocrprep_status status = partial_open(&file, path, 0, error);
    if (status == OCRPREP_OK)
        status = partial_close(&file, bytes, size, error);
    if (status == OCRPREP_OK)
        status = partial_rename(&file, error);
    partial_free(&file);
    return status;
}

ocrprep_status disk_rename(const char *path, const char *new_path, ocrprep_error *error)
{
    return rename(path, new_path) == 0 || errno == ENOENT ? OCRPREP_OK : FAIL_ERRNO(error, "cannot rename %s", path);
}

ocrprep_status disk_remove(const char *path, ocrprep_error *error)
{
    if (unlink(path) == 0 || errno == ENOENT || errno == ENOTDIR)
        return OCRPREP_OK;
    return FAIL_ERRNO(error, "cannot remove %s", path);
}

void disk_prune(const char *root, const char *path)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX)
        return;
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) > strlen(root);) {
        *slash = '\0';
        if (rmdir(folder) != 0)
            return;
    }
}

void disk_remove_if_empty(const char *folder)
{
    rmdir(folder);
}

ocrprep_status disk_set_aside(const char *path, char **kept, ocrprep_error *error)
{
    struct stat facts;
    *kept = text_format("%s" EDITED_SUFFIX, path);
    for (int number = 2; *kept && lstat(*kept, &facts) == 0; number++) {
        free(*kept);
        *kept = text_format("%s" EDITED_SUFFIX "-%d", path, number);
    }
    ocrprep_status status = *kept ? disk_rename(path, *kept, error) : FAIL_MEMORY(error);
    if (status != OCRPREP_OK)
        text_replace(kept, NULL, NULL);
    return status;
}

ocrprep_status disk_lock(const char *path, int *descriptor, ocrprep_error *error)
{
    for (;;) {
        *descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (*descriptor < 0)
            return FAIL_ERRNO(error, "cannot write %s", path);
        /* Some file systems have no locks. One process at a time works there all the same. */
        (void)TEMP_FAILURE_RETRY(flock(*descriptor, LOCK_EX));
        struct stat held;
        if (fstat(*descriptor, &held) != 0 || held.st_nlink > 0)
            return OCRPREP_OK;
        close(*descriptor); /* the last holder replaced the file */
    }
}

ocrprep_status disk_scratch(const char *folder, int *descriptor, ocrprep_error *error)
{
    char *path = path_join(folder, "scratch-XXXXXX");
    if (!path)
        return FAIL_MEMORY(error);
    *descriptor = mkostemp(path, O_CLOEXEC);
    ocrprep_status status = OCRPREP_OK;
    if (*descriptor >= 0)
        unlink(path);
    else
        status = FAIL_ERRNO(error, "cannot make a scratch file in %s", folder);
    free(path);
    return status;
}

static ocrprep_status sync_with(int (*call)(int), const char *path, ocrprep_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno_is_absence() ? OCRPREP_OK : FAIL_ERRNO(error, "cannot write %s", path);
    bool done = call(descriptor) == 0 || errno == EINVAL; /* a file system that has nothing to wait for */
    ocrprep_status status = done ? OCRPREP_OK : FAIL_ERRNO(error, "cannot write %s", path);
    close(descriptor);
    return status;
}

ocrprep_status disk_sync(const char *path, ocrprep_error *error)
{
    return sync_with(fsync, path, error);
}

ocrprep_status disk_sync_all(const char *folder, ocrprep_error *error)
{
    return sync_with(sync_file_system, folder, error);
}
