#include "dataset/folder/output.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "dataset/folder/format_1.h"
#include "dataset/folder/run_file.h"
#include "store/place.h"

static bool folder_has(const output_folder *folder, const char *name)
{
    return folder_holds(folder->path, name, NULL);
}

/* As a power cut in a folder's first moments can leave it. */
static bool run_file_is_empty(const output_folder *folder)
{
    struct stat facts;
    return folder_holds(folder->path, RUN_FILE, &facts) && facts.st_size == 0;
}

ocrprep_status output_new(const char *path, const ocrprep_settings *settings, output_folder **folder,
                          ocrprep_error *error)
{
    output_folder *made = *folder = malloc(sizeof **folder);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (output_folder){
        .settings = settings,
        .path = path,
        .place = place_of_folder(path),
        .journals = path_join(path, JOURNAL_FOLDER),
        .files = {.lock = PTHREAD_MUTEX_INITIALIZER},
        .earlier_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = -1,
    };
    if (!made->place || !made->journals)
        return FAIL_MEMORY(error);
    if (settings)
        TRY(layout_find(settings, &made->layout, error));
    unsigned overwrites = settings && settings->output.overwrite ? OCRPREP_STORE_OVERWRITE : 0;
    return store_open(path, STORE_FOR_BATCH | STORE_SYNCED | overwrites, &made->files.store, error);
}

static void unlock(output_folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
}

void output_free(output_folder *folder)
{
    if (!folder)
        return;
    journal_close(&folder->journal, NULL);
    ledger_free(&folder->earlier);
    page_files_free(&folder->files);
    ocrprep_store_free(folder->files.store);
    unlock(folder);
    free(folder->list.items);
    free(folder->journals);
    free(folder->place);
    free(folder);
}

ocrprep_status output_report(output_folder *folder, text_list *messages, ocrprep_error *error)
{
    if (!folder || !folder->files.store)
        return OCRPREP_OK;
    TRY(page_files_report(&folder->files, messages, error));
    return store_take_messages(folder->files.store, messages, error);
}

static ocrprep_status take_lock(output_folder *folder, ocrprep_error *error)
{
    char *path = path_join(folder->journals, "lock");
    ocrprep_status status = path ? disk_lock(path, &folder->lock, error) : FAIL_MEMORY(error);
    free(path);
    TRY(status);
    TRY(store_reload(folder->files.store, error));
    return journal_list_read(folder->journals, &folder->list, error);
}

/* Only different shards of one count may work side by side. */
static ocrprep_status find_rival(const output_folder *folder, shard own, ocrprep_error *error)
{
    for (size_t i = 0; i < folder->list.count; i++) {
        const journal_facts *other = &folder->list.items[i];
        if (!other->in_use || (own.count > 0 && other->shard_count == own.count && other->shard_number != own.number))
            continue;
        if (other->shard_count == 0)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is in use by another run", folder->path);
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is in use by another run (shard %d/%d)", folder->path,
                    other->shard_number, other->shard_count);
    }
    return OCRPREP_OK;
}

/* A run that has just been killed needs a moment to let go of its journal. */
static ocrprep_status refuse_rivals(output_folder *folder, shard own, ocrprep_error *error)
{
    enum { LOOKS = 40, PAUSE_MICROSECONDS = 25000 };
    for (int look = 0; look < LOOKS && find_rival(folder, own, NULL) != OCRPREP_OK; look++) {
        usleep(PAUSE_MICROSECONDS);
        TRY(journal_list_read(folder->journals, &folder->list, error));
    }
    return find_rival(folder, own, error);
}

ocrprep_status output_lock(output_folder *folder, shard own, ocrprep_error *error)
{
    TRY(take_lock(folder, error));
    return refuse_rivals(folder, own, error);
}

/* A folder called journal may be anyone's. */
static ocrprep_status check_journal_folder(const output_folder *folder, ocrprep_error *error)
{
    text_list names = {0};
    ocrprep_status status = folder_list(folder->journals, &names, error);
    for (size_t i = 0; i < names.count && status == OCRPREP_OK; i++)
        if (!journal_name_is_ours(names.items[i]))
            status =
                FAIL(error, OCRPREP_BAD_ARGUMENT,
                     "%s already exists, and ocrprep did not make it: choose another output folder", folder->journals);
    text_list_free(&names);
    return status;
}

/* Before the folder is touched. Without journals, there is nothing to resume, and only the record says what may go. */
static ocrprep_status check_contents(const output_folder *folder, ocrprep_error *error)
{
    int format;
    TRY(output_folder_format(folder->path, &format, error));
    if (format == 0 && !run_file_is_empty(folder))
        TRY(check_journal_folder(folder, error));
    journal_list list = {0};
    ocrprep_status status = journal_list_read(folder->journals, &list, error);
    free(list.items);
    if (status != OCRPREP_OK || list.count > 0)
        return status;
    if (folder->settings->output.overwrite && format > 0 && folder_has(folder, MANIFEST_FILE) &&
        !folder_has(folder, PAGE_RECORD))
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "%s has no journal, so --overwrite cannot tell the files of the earlier run from yours: remove the "
                    "folder, or choose another",
                    folder->path);
    if (folder->settings->output.overwrite)
        return OCRPREP_OK;
    if (format > 0 && folder_has(folder, MANIFEST_FILE))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, UNRECORDED_RESULTS, folder->path);
    const char *taken = folder_has(folder, MANIFEST_FILE) ? MANIFEST_FILE : NULL;
    if (format == 0 && folder_has(folder, RUN_FILE) && !run_file_is_empty(folder))
        taken = RUN_FILE;
    for (const char *const *name = layout_fixed_names(folder->layout); *name && format == 0; name++)
        taken = folder_has(folder, *name) ? *name : taken;
    if (!taken)
        return OCRPREP_OK;
    return FAIL(
        error, OCRPREP_BAD_ARGUMENT,
        "%s already holds %s, which ocrprep has no record of writing (choose another folder, or use --overwrite)",
        folder->path, taken);
}

static ocrprep_status join_results(output_folder *folder, shard own, uint64_t engine, text_list *warnings,
                                   ocrprep_error *error)
{
    for (size_t i = 0; i < folder->list.count && !folder->settings->run.resume; i++)
        if (folder->list.items[i].shard_count != own.count || folder->list.items[i].shard_number == own.number)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s already holds results (add to them with --resume)",
                        folder->path);
    if (run_file_is_empty(folder)) {
        TRY(text_list_printf(warnings, error, "%s: " RUN_FILE " is empty, so the settings are taken to be unchanged",
                             folder->path));
        TRY(run_file_write(folder->path, folder->settings, engine, error));
    } else {
        TRY(run_file_check(folder->path, folder->settings, engine, warnings, error));
    }
    TRY(output_upgrade(folder, error));
    return output_check_names(folder, error);
}

static ocrprep_status begin_journal(output_folder *folder, shard own, ocrprep_error *error)
{
    folder->journal_number = folder->list.count > 0 ? folder->list.items[folder->list.count - 1].number + 1 : 1;
    TRY(journal_create(folder->journals, folder->journal_number, &folder->journal, error));
    char *here = place_of_folder(".");
    char *working_folder = here ? place_from(folder->place, here) : NULL;
    buffer text = {0};
    if (working_folder)
        path_add_escaped(&text, working_folder);
    journal_entry entry = {ENTRY_BEGIN, .number = own.number, .count = own.count, .text = text.data};
    ocrprep_status status =
        working_folder && !text.failed ? journal_append(&folder->journal, &entry, error) : FAIL_MEMORY(error);
    buffer_free(&text);
    free(working_folder);
    free(here);
    return status;
}

ocrprep_status output_open(output_folder *folder, uint64_t engine, text_list *warnings, ocrprep_error *error)
{
    const ocrprep_settings *settings = folder->settings;
    shard own = run_shard(&settings->run);
    TRY(check_contents(folder, error));
    if (!path_is_folder(folder->journals))
        TRY(output_check_names(folder, error));
    TRY(folder_make(folder->path, error));
    TRY(folder_make(folder->journals, error));
    TRY(output_lock(folder, own, error));

    if ((settings->run.resume || own.count > 0) && folder_has(folder, RUN_FILE)) {
        TRY(join_results(folder, own, engine, warnings, error));
    } else {
        if (settings->output.overwrite)
            TRY(output_upgrade(folder, error));
        TRY(output_clear(folder, error));
        TRY(run_file_write(folder->path, settings, engine, error));
    }
    TRY(begin_journal(folder, own, error));
    unlock(folder);
    if (!settings->run.resume)
        folder->list.count = 0;
    TRY(ledger_load(&folder->earlier, folder->journals, &folder->list, error));
    folder->earlier.sources.is_running = true;
    return OCRPREP_OK;
}

ocrprep_status output_finish(output_folder *folder, uint64_t list_hash, const pass_watcher *watcher,
                             ocrprep_error *error)
{
    TRY(journal_append(&folder->journal, &(journal_entry){ENTRY_END, list_hash}, error));
    ledger_free(&folder->earlier);
    if (folder->settings->run.shard) {
        TRY(journal_close(&folder->journal, error));
        return disk_sync_all(folder->path, error);
    }
    TRY(take_lock(folder, error));
    TRY(journal_close(&folder->journal, error));
    return last_pass_run(&folder->files, folder->journals, &folder->list, folder->settings, PASS_COMPLETE, watcher,
                         error);
}
