/* What is in an output folder before a run: whose it is, and whether it may go. */
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "dataset/folder/output.h"
#include "dataset/page/characters.h"
#include "dataset/page/tensors.h"
#include "dataset/splits/splits.h"
#include "labels/own_folder.h"
#include "store/content.h"

enum { MOST_NAMES = SPLIT_COUNT + 3 };

/* The lists that the run will write, as far as the settings tell. */
static size_t list_names(const output_folder *folder, const char *names[MOST_NAMES])
{
    const ocrprep_settings *settings = folder->settings;
    double shares[SPLIT_COUNT] = {1};
    settings_split_shares(&settings->dataset, shares);
    size_t count = 0;
    names[count++] = MANIFEST_FILE;
    for (split_part part = 0; part < SPLIT_COUNT; part++)
        if (shares[part] > 0 && folder->layout->lists[part])
            names[count++] = folder->layout->lists[part];
    if (folder->layout->text != TEXT_UNUSED && !settings->dataset.dictionary)
        names[count++] = DICTIONARY_FILE;
    if (settings->output.tensors)
        names[count++] = TENSOR_INDEX_FILE;
    return count;
}

ocrprep_status output_check_names(output_folder *folder, ocrprep_error *error)
{
    const char *names[MOST_NAMES];
    for (size_t i = 0, count = list_names(folder, names); i < count; i++)
        TRY(store_check_foreign(folder->files.store, names[i], error));
    return OCRPREP_OK;
}

typedef struct clearing {
    output_folder *folder;
    bool only_checks;
} clearing;

static ocrprep_status clear_file(const clearing *job, const char *name, uint64_t content, ocrprep_error *error)
{
    page_files *files = &job->folder->files;
    return job->only_checks ? page_file_check_removal(files, name, error)
                            : page_file_remove(files, name, content, error);
}

static ocrprep_status clear_page(void *context, uint64_t key, int number, const ledger_page *page, ocrprep_error *error)
{
    (void)key, (void)number;
    const clearing *job = context;
    const char *list;
    TRY(ledger_text(&job->folder->earlier, page, page->files_at, &list, error));
    for (listed_file file; file_list_next(&list, &file);)
        TRY(clear_file(job, file.name, file.content, error));
    return OCRPREP_OK;
}

static ocrprep_status clear_recorded(void *job, const recorded_file *file, ocrprep_error *error)
{
    return file->kind < RECORDED_INPUT ? clear_file(job, file->name, file->content, error) : OCRPREP_OK;
}

/* The journals know the latest files. The record knows those of the last complete run, if the journals are gone. */
static ocrprep_status clear_pages(output_folder *folder, bool only_checks, ocrprep_error *error)
{
    clearing job = {folder, only_checks};
    TRY(ledger_walk(&folder->earlier, clear_page, &job, error));
    return file_record_visit(folder->path, PAGE_RECORD, clear_recorded, &job, error);
}

/* run.json goes first, so that no run can resume from half of the rest. */
static ocrprep_status remove_results(output_folder *folder, bool is_ours, ocrprep_error *error)
{
    const char *names[MOST_NAMES];
    char *run_file = path_join(folder->path, RUN_FILE);
    ocrprep_status status = !run_file ? FAIL_MEMORY(error)
                            : is_ours ? disk_remove(run_file, error)
                                      : page_file_remove(&folder->files, RUN_FILE, CONTENT_OTHER, error);
    free(run_file);
    TRY(status);
    TRY(clear_pages(folder, false, error));
    for (size_t i = 0, count = list_names(folder, names); i < count; i++)
        TRY(store_adopt_as_edited(folder->files.store, names[i], error));
    TRY(store_remove(folder->files.store, NULL, NULL, error));
    return journal_list_remove(folder->journals, &folder->list, error);
}

ocrprep_status output_clear(output_folder *folder, ocrprep_error *error)
{
    int format;
    TRY(output_folder_format(folder->path, &format, error));
    bool is_ours = format > 0;
    TRY(ledger_load(&folder->earlier, folder->journals, &folder->list, error));
    if (folder->earlier.has_results && !folder->settings->output.overwrite)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    is_ours ? "%s already holds results (add to them with --resume, or replace them with --overwrite)"
                            : UNRECORDED_RESULTS,
                    folder->path);
    TRY(output_check_names(folder, error));
    TRY(store_check_removal(folder->files.store, error));
    TRY(page_file_check_removal(&folder->files, RUN_FILE, error));
    TRY(clear_pages(folder, true, error));
    TRY(remove_results(folder, is_ours, error));
    ledger_free(&folder->earlier);
    folder->list.count = 0;
    return OCRPREP_OK;
}
