#include "store/page_files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "store/content.h"

void file_list_add(buffer *list, const char *name, int64_t size, uint64_t content)
{
    buffer_printf(list, "%s%s:%" PRId64 ":%" PRIx64, list->size > 0 ? "\t" : "", name, size, content);
}

bool file_list_next(const char **list, listed_file *file)
{
    while (*(*list += strspn(*list, "\t"))) {
        const char *name = *list;
        size_t length = strcspn(name, ":\t");
        *list += strcspn(name, "\t");
        *file = (listed_file){.size = -1, .content = CONTENT_UNKNOWN};
        if (length == 0 || length >= sizeof file->name)
            continue;
        memcpy(file->name, name, length);
        char *end;
        if (name[length] == ':') {
            file->size = strtoll(name + length + 1, &end, 10);
            file->content = *end == ':' ? strtoull(end + 1, NULL, 16) : CONTENT_UNKNOWN;
        }
        if (name_is_inside(file->name))
            return true;
    }
    return false;
}

static uint64_t path_key(const char *path)
{
    return hash_bytes(path, strlen(path), 0);
}

static bool is_text(const char *name)
{
    return strcmp(path_extension(name), ".txt") == 0;
}

/* `now_at` is `path`, or that with HIDDEN_SUFFIX. */
static ocrprep_status set_aside(page_files *files, const char *path, const char *now_at, uint64_t content,
                                ocrprep_error *error)
{
    pthread_mutex_lock(&files->lock);
    kept_file *kept = LIST_ADD(&files->kept);
    ocrprep_status status = kept ? text_replace(&kept->path, path, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = key_map_put(&files->kept_places, path_key(path), files->kept.count, error);
    if (status == OCRPREP_OK) {
        kept->content = content;
        status = disk_set_aside(now_at, &kept->kept_as, error);
    }
    pthread_mutex_unlock(&files->lock);
    return status;
}

static ocrprep_status clear_path(page_files *files, const char *path, const char *now_at, uint64_t content,
                                 ocrprep_error *error)
{
    struct stat facts;
    if (lstat(now_at, &facts) != 0)
        return errno_is_absence() ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", now_at);
    TRY(store_spare_input(files->store, now_at, error));
    uint64_t found;
    TRY(content_of_file(now_at, &found, error));
    if ((found == content && found != CONTENT_UNKNOWN) || (S_ISREG(facts.st_mode) && facts.st_size == 0))
        return disk_remove(now_at, error);
    return set_aside(files, path, now_at, content, error);
}

/* A transcription fits in one block of the disk, so a power cut leaves all of it or none: a short one was edited. */
static ocrprep_status is_cut_short(const kept_file *kept, const buffer *whole, bool *cut_short, ocrprep_error *error)
{
    struct stat facts;
    *cut_short = !is_text(kept->path) && stat(kept->kept_as, &facts) == 0 && (size_t)facts.st_size < whole->size;
    uint64_t found;
    if (!*cut_short)
        return OCRPREP_OK;
    TRY(content_of_file(kept->kept_as, &found, error));
    *cut_short = found == content_of_bytes(whole->data, (size_t)facts.st_size);
    return OCRPREP_OK;
}

static ocrprep_status bring_back(page_files *files, const char *path, const buffer *bytes, uint64_t content,
                                 bool *is_back, ocrprep_error *error)
{
    size_t place = key_map_get(&files->kept_places, path_key(path));
    kept_file *kept = place > 0 ? &files->kept.items[place - 1] : NULL;
    if (!kept || !kept->kept_as || kept->content != content)
        return OCRPREP_OK;
    bool cut_short;
    TRY(is_cut_short(kept, bytes, &cut_short, error));
    TRY(cut_short ? disk_remove(kept->kept_as, error) : disk_rename(kept->kept_as, path, error));
    *is_back = !cut_short;
    return text_replace(&kept->kept_as, NULL, error);
}

static ocrprep_status write_path(page_files *files, const char *path, const buffer *bytes, uint64_t content,
                                 ocrprep_error *error)
{
    TRY(clear_path(files, path, path, content, error));
    bool is_back = false;
    pthread_mutex_lock(&files->lock);
    ocrprep_status status = bring_back(files, path, bytes, content, &is_back, error);
    pthread_mutex_unlock(&files->lock);
    return status != OCRPREP_OK || is_back ? status : disk_replace(path, bytes->data, bytes->size, error);
}

ocrprep_status page_file_write(page_files *files, const char *name, const buffer *bytes, uint64_t content,
                               ocrprep_error *error)
{
    char *path = path_join(store_folder(files->store), name);
    ocrprep_status status = path ? write_path(files, path, bytes, content, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

char *page_file_path(const char *folder, const char *name)
{
    return text_format("%s/%s%s", folder, name, folder_holds(folder, name, NULL) ? "" : HIDDEN_SUFFIX);
}

ocrprep_status page_file_check_removal(page_files *files, const char *name, ocrprep_error *error)
{
    char *path = page_file_path(store_folder(files->store), name);
    ocrprep_status status = path ? store_spare_input(files->store, path, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

ocrprep_status page_file_remove(page_files *files, const char *name, uint64_t content, ocrprep_error *error)
{
    char *path = path_join(store_folder(files->store), name);
    char *hidden = path ? text_format("%s" HIDDEN_SUFFIX, path) : NULL;
    char *partial = hidden ? partial_path(path, 0) : NULL;
    ocrprep_status status = partial ? disk_remove(partial, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = clear_path(files, path, hidden, content, error);
    if (status == OCRPREP_OK)
        status = clear_path(files, path, path, content, error);
    if (status == OCRPREP_OK)
        disk_prune(store_folder(files->store), path);
    free(partial);
    free(hidden);
    free(path);
    return status;
}

static ocrprep_status move(page_files *files, const char *from, const char *to, ocrprep_error *error)
{
    struct stat facts;
    if (lstat(from, &facts) != 0)
        return OCRPREP_OK;
    uint64_t content = CONTENT_NONE;
    if (lstat(to, &facts) == 0)
        TRY(content_of_file(from, &content, error));
    TRY(clear_path(files, to, to, content, error));
    TRY(store_spare_input(files->store, from, error));
    return disk_rename(from, to, error);
}

ocrprep_status page_file_hide(page_files *files, const char *name, bool hidden, ocrprep_error *error)
{
    if (!name_is_inside(name))
        return OCRPREP_OK;
    char *usual = path_join(store_folder(files->store), name);
    char *other = usual ? text_format("%s" HIDDEN_SUFFIX, usual) : NULL;
    ocrprep_status status =
        other ? move(files, hidden ? usual : other, hidden ? other : usual, error) : FAIL_MEMORY(error);
    free(usual);
    free(other);
    return status;
}

ocrprep_status page_files_are_lost(const page_files *files, const char *list, bool *lost, ocrprep_error *error)
{
    const char *folder = store_folder(files->store);
    bool edited = false;
    *lost = false;
    for (listed_file file; file_list_next(&list, &file);) {
        char hidden[sizeof file.name + sizeof HIDDEN_SUFFIX];
        snprintf(hidden, sizeof hidden, "%s" HIDDEN_SUFFIX, file.name);
        struct stat facts;
        bool exists =
            folder_holds(folder, file.name, &facts) || (errno == ENOENT && folder_holds(folder, hidden, &facts));
        if (!exists && errno != ENOENT && errno != ENOTDIR)
            return FAIL_ERRNO(error, "cannot read %s/%s", folder, file.name);
        if (!exists || (facts.st_size < file.size && (facts.st_size == 0 || !is_text(file.name))))
            *lost = true;
        else
            edited |= facts.st_size != file.size;
    }
    *lost &= !edited;
    return OCRPREP_OK;
}

ocrprep_status page_files_report(page_files *files, text_list *messages, ocrprep_error *error)
{
    for (size_t i = 0; i < files->kept.count; i++) {
        const kept_file *kept = &files->kept.items[i];
        if (kept->kept_as)
            TRY(text_list_printf(messages, error, KEPT_AS_MESSAGE, kept->path, kept->kept_as));
    }
    page_files_free(files);
    return OCRPREP_OK;
}

void page_files_free(page_files *files)
{
    for (size_t i = 0; i < files->kept.count; i++) {
        free(files->kept.items[i].path);
        free(files->kept.items[i].kept_as);
    }
    free(files->kept.items);
    memset(&files->kept, 0, sizeof files->kept);
    key_map_free(&files->kept_places);
}
