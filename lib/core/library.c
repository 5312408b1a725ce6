#include "core/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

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

static ocrprep_status refuse(const lazy_library *library, const char *fault, ocrprep_error *error)
{
    error_prefix(error, "%s needs %s (Debian package %s), which %s", library->purpose, library->file, library->package,
                 fault);
    return OCRPREP_MISSING;
}

static ocrprep_status load(lazy_library *library, ocrprep_error *error)
{
    void *handle;
    bool absent;
    if (library_open(library->file, &handle, &absent, error) != OCRPREP_OK)
        return refuse(library, absent ? "is not installed" : "does not load", error);
    if (library_bind(handle, library->pointers, library->names, error) != OCRPREP_OK) {
        dlclose(handle);
        return refuse(library, "is too old", error);
    }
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
