#include "dataset/layouts/index_files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "store/content.h"

static index_file *find_file(const index_files *pass, const char *name)
{
    for (size_t i = pass->files.count; i-- > 0;)
        if (strcmp(pass->files.items[i].name, name) == 0)
            return &pass->files.items[i];
    return NULL;
}

static ocrprep_status make_file(index_files *pass, const char *name, index_file **made, ocrprep_error *error)
{
    if (!(*made = LIST_ADD(&pass->files)))
        return FAIL_MEMORY(error);
    snprintf((*made)->name, sizeof(*made)->name, "%s", name);
    return store_begin(pass->page_files->store, name, 0, &(*made)->file, error);
}

ocrprep_status index_write(index_files *pass, const char *name, const void *bytes, size_t size, ocrprep_error *error)
{
    index_file *found = find_file(pass, name);
    if (!found)
        TRY(make_file(pass, name, &found, error));
    return partial_append(&found->file, bytes, size, error);
}

ocrprep_status index_flush(index_files *pass, ocrprep_error *error, const char *name_format, ...)
{
    char name[INDEX_NAME_SIZE];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    TRY(buffer_status(&pass->pending, error));
    ocrprep_status status = index_write(pass, name, pass->pending.data, pass->pending.size, error);
    buffer_truncate(&pass->pending, 0);
    return status;
}

ocrprep_status index_close(index_files *pass, const char *name, ocrprep_error *error)
{
    index_file *found = find_file(pass, name);
    return found ? partial_close(&found->file, NULL, 0, error) : OCRPREP_OK;
}

ocrprep_status index_reserve(index_files *pass, const char *name, const char **path, ocrprep_error *error)
{
    index_file *made;
    TRY(make_file(pass, name, &made, error));
    *path = made->file.partial;
    return partial_close(&made->file, NULL, 0, error);
}

/* An empty file holds nobody's work, and is what a power cut can leave. */
static ocrprep_status make_way(index_files *pass, index_file *made, ocrprep_error *error)
{
    struct stat facts;
    TRY(partial_close(&made->file, NULL, 0, error));
    TRY(store_check_foreign(pass->page_files->store, made->name, error));
    bool is_empty = stat(made->file.path, &facts) == 0 && facts.st_size == 0;
    return is_empty ? disk_remove(made->file.path, error) : OCRPREP_OK;
}

static ocrprep_status publish(index_files *pass, index_file *made, ocrprep_error *error)
{
    char *folder = path_folder(made->file.path);
    ocrprep_status status =
        folder ? store_end(pass->page_files->store, made->name, 0, &made->file, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && strchr(made->name, '/'))
        status = disk_sync(folder, error);
    free(folder);
    return status;
}

static bool is_outdated(void *pass, const recorded_file *file)
{
    return file->source == 0 && file->kind == RECORDED_RESULT && !find_file(pass, file->name);
}

ocrprep_status index_publish(index_files *pass, ocrprep_error *error)
{
    ocrprep_store *store = pass->page_files->store;
    for (size_t i = 0; i < pass->files.count; i++)
        TRY(make_way(pass, &pass->files.items[i], error));
    TRY(disk_sync_all(pass->folder, error));
    for (size_t i = pass->files.count; i-- > 0;)
        TRY(publish(pass, &pass->files.items[i], error));
    TRY(store_remove(store, is_outdated, pass, error));
    return ocrprep_store_finish(store, error);
}

ocrprep_status index_adopt(index_files *pass, ocrprep_error *error)
{
    for (size_t i = pass->files.count; i-- > 0;) {
        index_file *made = &pass->files.items[i];
        uint64_t content;
        TRY(partial_close(&made->file, NULL, 0, error));
        TRY(content_of_file(made->file.partial, &content, error));
        TRY(store_adopt(pass->page_files->store, made->name, content, error));
    }
    return OCRPREP_OK;
}

void index_files_free(index_files *pass)
{
    for (size_t i = 0; i < pass->files.count; i++)
        partial_free(&pass->files.items[i].file);
    free(pass->files.items);
    buffer_free(&pass->pending);
}
