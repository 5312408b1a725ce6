#include "dataset/folder/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "dataset/folder/file_sizes.h"
#include "dataset/folder/run_file.h"
#include "dataset/folder/stored_files.h"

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

static ocrprep_status folder_new(const char *path, output_folder **folder, ocrprep_error *error)
{
    *folder = malloc(sizeof **folder);
    if (!*folder)
        return FAIL_MEMORY(error);
    **folder = (output_folder){
        .path = path,
        .journals = path_join(path, JOURNAL_FOLDER),
        .earlier_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = -1,
    };
    return (*folder)->journals ? OCRPREP_OK : FAIL_MEMORY(error);
}

void output_free(output_folder *folder)
{
    if (!folder)
        return;
    journal_close(&folder->journal, NULL);
    ledger_free(&folder->earlier);
    if (folder->lock >= 0)
        close(folder->lock);
    free(folder->list.items);
    free(folder->journals);
    free(folder);
}

/* Waits for the folder's lock, and lists the journals. */
static ocrprep_status take_lock(output_folder *folder, ocrprep_error *error)
{
    if (folder->lock < 0) {
        char *path = path_join(folder->journals, "lock");
        if (!path)
            return FAIL_MEMORY(error);
        folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        free(path);
    }
    if (folder->lock < 0 || TEMP_FAILURE_RETRY(flock(folder->lock, LOCK_EX)) != 0)
        return FAIL_ERRNO(error, "cannot lock %s/lock", folder->journals);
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

static ocrprep_status refuse_results(const output_folder *folder, ocrprep_error *error)
{
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s already holds results (add to them with --resume, or replace them with --overwrite)", folder->path);
}

static ocrprep_status refuse_unrecorded(const output_folder *folder, ocrprep_error *error)
{
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s already holds results, but no record of their run (write over them with --overwrite)",
                folder->path);
}

static ocrprep_status remove_page(void *context, uint64_t key, int number, const ledger_page *page,
                                  ocrprep_error *error)
{
    (void)key, (void)number;
    output_folder *folder = context;
    const char *files = "";
    if (page->files_at)
        TRY(ledger_text(&folder->earlier, page, page->files_at, &files, error));
    return stored_files_remove(folder->path, files, error);
}

/* Removes only files that the journals name. run.json goes first, so that no run can resume from half of the rest. */
static ocrprep_status clear_results(output_folder *folder, ocrprep_error *error)
{
    TRY(ledger_load(&folder->earlier, folder->journals, &folder->list, error));
    if (folder->earlier.has_results && !folder->settings->output.overwrite)
        return folder_has(folder, RUN_FILE) ? refuse_results(folder, error) : refuse_unrecorded(folder, error);
    TRY(stored_files_remove(folder->path, RUN_FILE "\t" MANIFEST_FILE, error));
    for (size_t i = 0; i < folder->earlier.gathered.count; i++)
        TRY(stored_files_remove(folder->path, folder->earlier.gathered.items[i], error));
    TRY(ledger_walk(&folder->earlier, remove_page, folder, error));
    ledger_free(&folder->earlier);
    TRY(journal_list_remove(folder->journals, &folder->list, error));
    folder->list.count = 0;
    return OCRPREP_OK;
}

static ocrprep_status join_results(output_folder *folder, shard own, uint64_t engine, text_list *warnings,
                                   ocrprep_error *error)
{
    for (size_t i = 0; i < folder->list.count && !folder->settings->run.resume; i++)
        if (folder->list.items[i].shard_count != own.count || folder->list.items[i].shard_number == own.number)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s already holds results (add to them with --resume)",
                        folder->path);
    if (!run_file_is_empty(folder))
        return run_file_check(folder->path, folder->settings, engine, warnings, error);
    TRY(text_list_printf(warnings, error, "%s: " RUN_FILE " is empty, so the settings are taken to be unchanged",
                         folder->path));
    return run_file_write(folder->path, folder->settings, engine, error);
}

/* Labels that lie among the results could be removed or replaced before they are read. */
static bool holds_labels(const output_folder *folder)
{
    struct stat labels, own;
    const char *path = folder->settings->run.labels;
    return path && stat(path, &labels) == 0 &&
           folder_holds(folder->path, S_ISDIR(labels.st_mode) ? "." : MANIFEST_FILE, &own) &&
           labels.st_dev == own.st_dev && labels.st_ino == own.st_ino && folder_has(folder, MANIFEST_FILE);
}

/* Ours, or another program's that the layout would write over. */
static bool has_results(const output_folder *folder)
{
    bool found = folder_has(folder, MANIFEST_FILE) || folder_has(folder, RUN_FILE) || folder_has(folder, "crops");
    for (const char *const *name = layout_fixed_names(folder->layout); *name; name++)
        found |= folder_has(folder, *name);
    return found;
}

static ocrprep_status start_run(output_folder *folder, uint64_t engine, text_list *warnings, ocrprep_error *error)
{
    const ocrprep_settings *settings = folder->settings;
    shard own = run_shard(&settings->run);
    if (holds_labels(folder))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the output would replace the labels in %s: choose another folder",
                    folder->path);
    if (has_results(folder) && !path_is_folder(folder->journals) && !settings->output.overwrite)
        return refuse_unrecorded(folder, error);
    TRY(folder_make(folder->path, error));
    TRY(folder_make(folder->journals, error));
    TRY(take_lock(folder, error));
    TRY(refuse_rivals(folder, own, error));

    if ((settings->run.resume || own.count > 0) && folder_has(folder, RUN_FILE)) {
        TRY(join_results(folder, own, engine, warnings, error));
    } else {
        TRY(clear_results(folder, error));
        TRY(run_file_write(folder->path, settings, engine, error));
    }
    int number = folder->list.count > 0 ? folder->list.items[folder->list.count - 1].number + 1 : 1;
    TRY(journal_create(folder->journals, number, &folder->journal, error));
    TRY(journal_append(&folder->journal, &(journal_entry){ENTRY_BEGIN, .number = own.number, .count = own.count},
                       error));
    flock(folder->lock, LOCK_UN);
    if (!settings->run.resume)
        folder->list.count = 0;
    return ledger_load(&folder->earlier, folder->journals, &folder->list, error);
}

ocrprep_status output_open(const ocrprep_settings *settings, uint64_t engine, text_list *warnings,
                           output_folder **folder, ocrprep_error *error)
{
    ocrprep_status status = folder_new(settings->output.folder, folder, error);
    if (status == OCRPREP_OK) {
        (*folder)->settings = settings;
        status = layout_find(settings, &(*folder)->layout, error);
    }
    if (status == OCRPREP_OK)
        status = start_run(*folder, engine, warnings, error);
    if (status != OCRPREP_OK) {
        output_free(*folder);
        *folder = NULL;
    }
    return status;
}

ocrprep_status output_finish(output_folder *folder, uint64_t list_hash, const pass_watcher *watcher,
                             ocrprep_error *error)
{
    TRY(journal_append(&folder->journal, &(journal_entry){ENTRY_END, list_hash}, error));
    ledger_free(&folder->earlier);
    if (folder->settings->run.shard)
        return journal_close(&folder->journal, error);
    TRY(take_lock(folder, error));
    TRY(journal_close(&folder->journal, error));
    return last_pass_run(folder->path, folder->journals, &folder->list, folder->settings, true, watcher, error);
}

static const journal_facts *latest_of_shard(const journal_list *list, int number, int count)
{
    for (size_t i = list->count; i-- > 0 && !list->items[i].is_summary;)
        if (list->items[i].shard_number == number && list->items[i].shard_count == count)
            return &list->items[i];
    return NULL;
}

/* Looks at the job that ran last. `unfinished` names its first few shards that have not ended. */
static void survey_shards(const journal_list *list, buffer *unfinished, bool *lists_differ)
{
    enum { ROOM_FOR_NAMES = 200 };
    const journal_facts *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (!last || (last->shard_count == 0 && !last->is_summary && !last->ended))
        buffer_add_text(unfinished, "the run");
    for (int number = 1; last && number <= last->shard_count; number++) {
        const journal_facts *facts = latest_of_shard(list, number, last->shard_count);
        if (facts && facts->ended) {
            *lists_differ |= last->ended && facts->list_hash != last->list_hash;
        } else if (unfinished->size < ROOM_FOR_NAMES) {
            buffer_printf(unfinished, "%s%d/%d", unfinished->size ? ", " : "shard ", number, last->shard_count);
        } else {
            buffer_add_text(unfinished, " and more");
            return;
        }
    }
}

#define GO_ON "go on with --resume"

static ocrprep_status report_gap(const ocrprep_error *problem, const char *remedy, bool incomplete, text_list *messages,
                                 ocrprep_error *error)
{
    if (incomplete)
        return text_list_add(messages, problem->message, error);
    return FAIL(error, problem->status, "%s (%s, or merge with --incomplete)", problem->message, remedy);
}

static ocrprep_status check_shards(const output_folder *folder, bool incomplete, bool *complete, text_list *messages,
                                   ocrprep_error *error)
{
    buffer unfinished = {0};
    bool lists_differ = false;
    survey_shards(&folder->list, &unfinished, &lists_differ);
    *complete = unfinished.size == 0;
    ocrprep_status status = buffer_status(&unfinished, error);
    if (status == OCRPREP_OK && !*complete) {
        ocrprep_error problem;
        error_set(&problem, OCRPREP_BAD_ARGUMENT, "%s: %s did not finish", folder->path, unfinished.data);
        status = report_gap(&problem, GO_ON, incomplete, messages, error);
    }
    buffer_free(&unfinished);
    TRY(status);
    if (!lists_differ)
        return OCRPREP_OK;
    *complete = false; /* the journals stay, so that a later merge knows it too */
    ocrprep_error problem;
    error_set(&problem, OCRPREP_BAD_ARGUMENT,
              "%s: the shards did not all see the same inputs, so files may be missing, doubled or out of order",
              folder->path);
    return report_gap(
        &problem, "if they spelt the paths differently, start again in an empty folder; if files were added, " GO_ON,
        incomplete, messages, error);
}

typedef struct damage_count {
    output_folder *folder;
    size_t pages;
} damage_count;

static ocrprep_status count_damaged(void *context, uint64_t key, int number, const ledger_page *page,
                                    ocrprep_error *error)
{
    (void)key, (void)number;
    damage_count *count = context;
    bool damaged = false;
    if (page->state == ENTRY_DONE)
        TRY(file_sizes_check(count->folder->path, &count->folder->earlier, page, &damaged, error));
    count->pages += damaged;
    return OCRPREP_OK;
}

static ocrprep_status check_files(output_folder *folder, bool incomplete, text_list *messages, ocrprep_error *error)
{
    damage_count count = {folder};
    TRY(ledger_load(&folder->earlier, folder->journals, &folder->list, error));
    TRY(ledger_walk(&folder->earlier, count_damaged, &count, error));
    ledger_free(&folder->earlier);
    if (count.pages == 0)
        return OCRPREP_OK;
    ocrprep_error problem;
    error_set(&problem, OCRPREP_BAD_DATA, "%s: files are missing or cut short for %zu of its pages", folder->path,
              count.pages);
    return report_gap(&problem, GO_ON, incomplete, messages, error);
}

static ocrprep_status merge(output_folder *folder, const ocrprep_settings *settings, bool incomplete,
                            const pass_watcher *watcher, ocrprep_error *error)
{
    bool complete;
    TRY(refuse_rivals(folder, (shard){0, 0}, error));
    TRY(check_shards(folder, incomplete, &complete, watcher->messages, error));
    TRY(check_files(folder, incomplete, watcher->messages, error));
    return last_pass_run(folder->path, folder->journals, &folder->list, settings, complete, watcher, error);
}

ocrprep_status output_merge(const char *path, bool incomplete, const pass_watcher *watcher, ocrprep_error *error)
{
    output_folder *folder;
    ocrprep_settings *settings = NULL;
    ocrprep_status status = folder_new(path, &folder, error);
    if (status == OCRPREP_OK && !path_is_folder(folder->journals))
        status = FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is not an output folder of ocrprep: it has no journal", path);
    if (status == OCRPREP_OK)
        status = take_lock(folder, error);
    if (status == OCRPREP_OK)
        status = run_file_load(path, &settings, error);
    if (status == OCRPREP_OK)
        status = merge(folder, settings, incomplete, watcher, error);
    ocrprep_settings_free(settings);
    output_free(folder);
    return status;
}
