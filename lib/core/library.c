#include "core/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/buffer.h"

/* From our own folder in a Python wheel to the libraries that come with it. Each has a hash in its name. */
#define WHEEL_LIBRARIES "../../ocrprep.libs"

static char own_folder[PATH_MAX];

static void find_own_folder(void)
{
    Dl_info self;
    if (dladdr(own_folder, &self) && realpath(self.dli_fname, own_folder))
        *strrchr(own_folder, '/') = '\0';
    else
        own_folder[0] = '\0';
}

const char *library_own_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_own_folder);
    return own_folder;
}

char *library_find(const char *folder, const char *name)
{
    buffer pattern = {0};
    for (const char *at = folder; *at; at++)
        buffer_printf(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    buffer_printf(&pattern, "/%s", name);
    glob_t found = {0};
    bool exists = *folder && !pattern.failed && glob(pattern.data, 0, NULL, &found) == 0;
    char *path = exists ? strdup(found.gl_pathv[found.gl_pathc - 1]) : NULL;
    globfree(&found);
    buffer_free(&pattern);
    return path;
}

ocrprep_status library_open(const char *file, void **handle, bool *absent, ocrprep_error *error)
{
    *absent = false;
    *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (*handle)
        return OCRPREP_OK;
    /* The reason starts with the file at fault: this name if none was found, or else a full path or a dependency. */
    const char *reason = dlerror();
    size_t length = strlen(file);
    char space[128];
    *absent = strncmp(reason, file, length) == 0 && reason[length] == ':' &&
              strstr(reason, strerror_r(ENOENT, space, sizeof space));
    return FAIL(error, OCRPREP_MISSING, "%s", reason);
}

ocrprep_status library_bind(void *handle, void *pointers, const char *names, ocrprep_error *error)
{
    for (char *pointer = pointers; *names; names += strlen(names) + 1, pointer += sizeof(void *)) {
        void *function = dlsym(handle, names);
        if (!function)
            return FAIL(error, OCRPREP_MISSING, "it has no function %s", names);
        memcpy(pointer, &function, sizeof function);
    }
    return OCRPREP_OK;
}

/* The wheel's copy gets no security updates, so it serves only where the system has none that works. */
static bool open_from_wheel(const char *file, void **handle)
{
    char name[NAME_MAX];
    int stem = (int)strcspn(file, ".");
    snprintf(name, sizeof name, WHEEL_LIBRARIES "/%.*s-*.so*", stem, file);
    char *path = library_find(library_own_folder(), name);
    bool absent, opened = path && library_open(path, handle, &absent, NULL) == OCRPREP_OK;
    free(path);
    return opened;
}

static ocrprep_status load(lazy_library *library, ocrprep_error *error)
{
    void *handle;
    bool absent;
    ocrprep_error cause;
    const char *fault = NULL;
    if (library_open(library->file, &handle, &absent, &cause) != OCRPREP_OK) {
        fault = absent ? "is not installed" : "does not load";
    } else if (library_bind(handle, library->pointers, library->names, &cause) != OCRPREP_OK) {
        fault = "is too old";
        dlclose(handle);
    }
    if (fault && !(open_from_wheel(library->file, &handle) &&
                   library_bind(handle, library->pointers, library->names, NULL) == OCRPREP_OK))
        return FAIL(error, OCRPREP_MISSING, "%s needs %s (Debian package %s), which %s: %s", library->purpose,
                    library->file, library->package, fault, cause.message);
    if (library->start)
        library->start();
    library->loaded = true;
    return OCRPREP_OK;
}

ocrprep_status library_load(lazy_library *library, ocrprep_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (library->loaded)
        return OCRPREP_OK;
    pthread_mutex_lock(&lock);
    ocrprep_status status = library->loaded ? OCRPREP_OK : load(library, error);
    pthread_mutex_unlock(&lock);
    return status;
}
