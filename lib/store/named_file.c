#include "store/named_file.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "store/content.h"
#include "store/disk.h"
#include "store/file_record.h"
#include "store/folder_names.h"
#include "store/place.h"

typedef struct search {
    const char *name;
    uint64_t content; /* of the file now; it is hashed only if it is on the record */
    bool only_copies, is_found, is_recorded, is_unchanged;
} search;

static ocrprep_status note_line(void *context, const recorded_file *file, ocrprep_error *error)
{
    (void)error;
    search *wanted = context;
    if (file->kind >= RECORDED_INPUT || strcmp(file->name, wanted->name) != 0)
        return OCRPREP_OK;
    wanted->is_found = file->content != CONTENT_NONE && (!wanted->only_copies || file->kind == RECORDED_COPY);
    wanted->is_recorded = file->content > CONTENT_OTHER;
    wanted->is_unchanged |= file->content == wanted->content;
    return OCRPREP_OK;
}

static bool is_reserved(const char *name)
{
    return strcmp(name, RUN_FILE) == 0 || strcmp(name, MANIFEST_FILE) == 0 || strcmp(name, CORRECTIONS_FILE) == 0 ||
           place_is_within(JOURNAL_FOLDER, name);
}

/* The results of `convert`, `read` and `transform` each stand alone, so no folder needs those, but someone may have
 * corrected one. */
static ocrprep_status check_unchanged(const char *folder, const char *name, const char *path, ocrprep_error *error)
{
    search wanted = {name};
    TRY(content_of_file(path, &wanted.content, error));
    TRY(file_record_visit(folder, FILE_RECORD, note_line, &wanted, error));
    if (wanted.content <= CONTENT_OTHER || wanted.is_unchanged)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s has been changed since ocrprep wrote it to that folder: choose another output, or remove it", path);
}

/* `name` leads from the folder to the file. */
static ocrprep_status check_in(const char *folder, const char *name, const char *path, bool exists,
                               ocrprep_error *error)
{
    bool is_output = folder_holds(folder, RUN_FILE, NULL) &&
                     (folder_holds(folder, JOURNAL_FOLDER, NULL) || folder_holds(folder, MANIFEST_FILE, NULL));
    search wanted = {name, .only_copies = !is_output};
    if (exists)
        TRY(file_record_visit(folder, FILE_RECORD, note_line, &wanted, error));
    if (exists && is_output && !wanted.is_found)
        TRY(file_record_visit(folder, PAGE_RECORD, note_line, &wanted, error));
    if (wanted.is_found || (is_output && is_reserved(name)) || name_is_record(name))
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "%s is part of a folder that ocrprep made, and would be lost: choose another output", path);
    return wanted.is_recorded ? check_unchanged(folder, name, path, error) : OCRPREP_OK;
}

/* Cuts `folder`, a copy of `place`, back by one name at a time. */
static ocrprep_status check_folders_above(const char *path, const char *place, char *folder, ocrprep_error *error)
{
    bool exists = path_exists(place);
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        TRY(check_in(folder, place + (slash - folder) + 1, path, exists, error));
    }
    return OCRPREP_OK;
}

ocrprep_status named_file_check(const char *path, ocrprep_error *error)
{
    char *place = place_of_folder(path); /* which follows a link to its end */
    char *folder = place ? strdup(place) : NULL;
    ocrprep_status status = folder ? check_folders_above(path, place, folder, error) : FAIL_MEMORY(error);
    free(place);
    free(folder);
    return status;
}

static ocrprep_status save(partial_file *file, const void *bytes, size_t size, bool syncs, ocrprep_error *error)
{
    TRY(partial_close(file, bytes, size, error));
    if (!syncs || !file->partial)
        return partial_rename(file, error);
    TRY(disk_sync(file->partial, error));
    TRY(partial_rename(file, error));
    char *folder = path_folder(file->path);
    ocrprep_status status = folder ? disk_sync(folder, error) : FAIL_MEMORY(error);
    free(folder);
    return status;
}

ocrprep_status named_file_save(const char *path, const void *bytes, size_t size, bool syncs, ocrprep_error *error)
{
    if (!path || !*path)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the output has no name");
    partial_file file;
    ocrprep_status status = partial_open_named(&file, path, error);
    if (status == OCRPREP_OK)
        status = save(&file, bytes, size, syncs, error);
    partial_free(&file);
    return status;
}
