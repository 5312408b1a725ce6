/* Ending the work of shards: checking that all of it is there, and the last pass. */
#include "core/file.h"
#include "dataset/folder/format_1.h"
#include "dataset/folder/output.h"
#include "dataset/folder/run_file.h"

static const journal_facts *latest_of_shard(const journal_list *list, int number, int count)
{
    for (size_t i = list->count; i-- > 0 && !list->items[i].is_summary;)
        if (list->items[i].shard_number == number && list->items[i].shard_count == count)
            return &list->items[i];
    return NULL;
}

/* Looks at the job that ran last. `unfinished` names its first few shards that have not ended. */
static void find_unfinished(const journal_list *list, buffer *unfinished, bool *lists_differ)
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
    find_unfinished(&folder->list, &unfinished, &lists_differ);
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
              "%s: the shards did not all see the same inputs, so files may be missing or out of order", folder->path);
    return report_gap(&problem, "give them all the same inputs and " GO_ON, incomplete, messages, error);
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
        TRY(output_page_is_lost(count->folder, page, &damaged, error));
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

static ocrprep_status merge(output_folder *folder, ocrprep_settings **settings, bool incomplete,
                            const pass_watcher *watcher, ocrprep_error *error)
{
    if (!path_is_folder(folder->journals))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is not an output folder of ocrprep: it has no journal",
                    folder->path);
    TRY(run_file_load(folder->path, settings, error));
    TRY(output_lock(folder, (shard){0, 0}, error));
    bool complete;
    TRY(check_shards(folder, incomplete, &complete, watcher->messages, error));
    TRY(output_upgrade(folder, error));
    TRY(check_files(folder, incomplete, watcher->messages, error));
    return last_pass_run(&folder->files, folder->journals, &folder->list, *settings,
                         complete ? PASS_COMPLETE : PASS_INCOMPLETE, watcher, error);
}

ocrprep_status output_merge(const char *path, bool incomplete, const pass_watcher *watcher, ocrprep_error *error)
{
    output_folder *folder;
    ocrprep_settings *settings = NULL;
    ocrprep_status status = output_new(path, NULL, &folder, error);
    if (status == OCRPREP_OK)
        status = merge(folder, &settings, incomplete, watcher, error);
    ocrprep_status reported = output_report(folder, watcher->messages, status == OCRPREP_OK ? error : NULL);
    ocrprep_settings_free(settings);
    output_free(folder);
    return status == OCRPREP_OK ? reported : status;
}
