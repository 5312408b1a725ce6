#include "dataset/layouts/index_files.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "dataset/folder/stored_files.h"

static index_file *find_file(const index_files *pass, const char *name)
{
    for (size_t i = pass->files.count; i-- > 0;)
        if (strcmp(pass->files.items[i].name, name) == 0)
            return &pass->files.items[i];
    return NULL;
}

bool index_has(const index_files *pass, const char *name)
{
    return find_file(pass, name) != NULL;
}

static ocrprep_status write_failure(const index_file *file, ocrprep_error *error)
{
    return FAIL_ERRNO(error, "cannot write %s", file->part);
}

static ocrprep_status make_file(index_files *pass, const char *name, index_file **file, ocrprep_error *error)
{
    index_file made = {strdup(name), text_format("%s/%s" PART_SUFFIX, pass->folder, name)};
    char *parent = made.name && made.part ? path_folder(made.part) : NULL;
    *file = parent ? LIST_ADD(&pass->files) : NULL;
    ocrprep_status status = *file ? folder_make(parent, error) : FAIL_MEMORY(error);
    free(parent);
    if (!*file) {
        free(made.name);
        free(made.part);
        return status;
    }
    if (status == OCRPREP_OK && !(made.stream = fopen(made.part, "we")))
        status = write_failure(&made, error);
    **file = made;
    return status;
}

ocrprep_status index_write(index_files *pass, const char *name, const void *bytes, size_t size, ocrprep_error *error)
{
    index_file *file = find_file(pass, name);
    if (!file)
        TRY(make_file(pass, name, &file, error));
    if (!file->stream && !(file->stream = fopen(file->part, "ae")))
        return write_failure(file, error);
    return size == 0 || fwrite(bytes, 1, size, file->stream) == size ? OCRPREP_OK : write_failure(file, error);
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

static ocrprep_status close_file(index_file *file, ocrprep_error *error)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    return !stream || fclose(stream) == 0 ? OCRPREP_OK : write_failure(file, error);
}

ocrprep_status index_close(index_files *pass, const char *name, ocrprep_error *error)
{
    index_file *file = find_file(pass, name);
    return file ? close_file(file, error) : OCRPREP_OK;
}

ocrprep_status index_reserve(index_files *pass, const char *name, const char **path, ocrprep_error *error)
{
    index_file *file;
    TRY(make_file(pass, name, &file, error));
    *path = file->part;
    return close_file(file, error);
}

static ocrprep_status publish_file(index_file *file, ocrprep_error *error)
{
    char *whole = strndup(file->part, strlen(file->part) - strlen(PART_SUFFIX));
    if (!whole)
        return FAIL_MEMORY(error);
    ocrprep_status status = rename(file->part, whole) == 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot write %s", whole);
    free(whole);
    return status;
}

ocrprep_status index_publish(index_files *pass, ocrprep_error *error)
{
    for (size_t i = 0; i < pass->files.count; i++)
        TRY(close_file(&pass->files.items[i], error));
    for (size_t i = pass->files.count; i-- > 0;)
        TRY(publish_file(&pass->files.items[i], error));
    return OCRPREP_OK;
}

void index_files_free(index_files *pass)
{
    for (size_t i = 0; i < pass->files.count; i++) {
        index_file *file = &pass->files.items[i];
        close_file(file, NULL);
        unlink(file->part);
        free(file->name);
        free(file->part);
    }
    free(pass->files.items);
    buffer_free(&pass->pending);
}
