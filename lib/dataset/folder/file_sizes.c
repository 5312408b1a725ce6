#include "dataset/folder/file_sizes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "dataset/folder/last_pass.h"
#include "dataset/folder/stored_files.h"

#define NOTE "sizes"

typedef struct findings {
    bool lost, edited;
} findings;

ocrprep_status file_sizes_note(page_output *output, ocrprep_error *error)
{
    if (output->files.count == 0)
        return OCRPREP_OK;
    json_t *sizes = json_array();
    TRY(page_output_note(output, NOTE, sizes, error));
    for (size_t i = 0; i < output->files.count; i++)
        if (json_array_append_new(sizes, json_integer((json_int_t)output->files.items[i].bytes.size)) != 0)
            return FAIL_MEMORY(error);
    return OCRPREP_OK;
}

static ocrprep_status check_file(const char *folder, const char *name, int length, json_int_t written, findings *found,
                                 ocrprep_error *error)
{
    char *path = text_format("%s/%.*s" DUPLICATE_SUFFIX, folder, length, name);
    if (!path)
        return FAIL_MEMORY(error);
    char *suffix = strrchr(path, '.');
    *suffix = '\0';
    bool is_text = strcmp(path_extension(path), ".txt") == 0;
    struct stat facts;
    int result = stat(path, &facts);
    if (result != 0 && errno == ENOENT) {
        *suffix = '.';
        result = stat(path, &facts);
    }
    ocrprep_status status = OCRPREP_OK;
    if (result != 0 && errno != ENOENT && errno != ENOTDIR)
        status = FAIL_ERRNO(error, "cannot read %s", path);
    /* A transcription fits in one block of the disk, so a power cut leaves all of it or none. */
    else if (result != 0 || (facts.st_size < written && (facts.st_size == 0 || !is_text)))
        found->lost = true;
    else
        found->edited |= facts.st_size != written;
    free(path);
    return status;
}

static ocrprep_status check_files(const char *folder, ledger *book, const ledger_page *page, const json_t *sizes,
                                  findings *found, ocrprep_error *error)
{
    const char *names = "";
    if (page->files_at)
        TRY(ledger_text(book, page, page->files_at, &names, error));
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        int length = (int)strcspn(names, "\t");
        if (length == 0) /* the journal's own line was lost */
            found->lost = true;
        else
            TRY(check_file(folder, names, length, json_integer_value(json_array_get(sizes, i)), found, error));
        names += length + (names[length] == '\t');
    }
    return OCRPREP_OK;
}

ocrprep_status file_sizes_check(const char *folder, ledger *book, const ledger_page *page, bool *damaged,
                                ocrprep_error *error)
{
    const char *record;
    json_t *notes;
    TRY(ledger_text(book, page, page->record_at, &record, error));
    TRY(stored_notes_read(record, &notes, error));
    findings found = {0};
    ocrprep_status status = check_files(folder, book, page, json_object_get(notes, NOTE), &found, error);
    *damaged = found.lost && !found.edited;
    json_decref(notes);
    return status;
}
