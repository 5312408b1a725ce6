#include "dataset/folder/last_pass.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "dataset/folder/ledger.h"
#include "dataset/folder/stored_files.h"
#include "dataset/layouts/layout.h"
#include "dataset/layouts/totals.h"
#include "dataset/page/tensors.h"
#include "dataset/splits/duplicates.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

#define INDEXER_COUNT 4
#define SUMMARY_NAME "summary"

typedef struct last_pass {
    const pass_watcher *watcher;
    const layout *layout;
    ledger book;
    index_files files;
    index_files summary; /* in the journals' folder; apart, because it takes its name last */
    const indexer *indexers[INDEXER_COUNT];
    void *states[INDEXER_COUNT];
    buffer line;
    int64_t inputs_seen, pages_seen;
    uint64_t key;      /* of the input that the walk is in */
    char *source;      /* its name */
    int pages_missing; /* of it, so far */
} last_pass;

ocrprep_status stored_notes_read(const char *text, json_t **notes, ocrprep_error *error)
{
    const char *tab = strchr(text, '\t');
    *notes = NULL;
    if (!tab)
        return OCRPREP_OK;
    ocrprep_status status = json_parse_with(0, tab, strlen(tab), notes, NULL, error);
    return status == OCRPREP_BAD_DATA ? FAIL(error, status, "a journal is damaged: a page's notes are not JSON")
                                      : status;
}

ocrprep_status stored_record_read(const char *text, ocrprep_page **page, json_t **notes, ocrprep_error *error)
{
    TRY(stored_notes_read(text, notes, error));
    ocrprep_status status = record_read(text, strcspn(text, "\t"), page, error);
    if (status != OCRPREP_OK) {
        if (status != OCRPREP_NO_MEMORY)
            error_prefix(error, "a journal is damaged");
        json_decref(*notes);
        *notes = NULL;
    }
    return status;
}

static ocrprep_status write_line(last_pass *pass, index_files *files, const char *name, ocrprep_error *error)
{
    TRY(buffer_status(&pass->line, error));
    ocrprep_status status = index_write(files, name, pass->line.data, pass->line.size, error);
    buffer_truncate(&pass->line, 0);
    return status;
}

static ocrprep_status summarise_entry(last_pass *pass, journal_entry entry, ocrprep_error *error)
{
    journal_format(&entry, &pass->line);
    return write_line(pass, &pass->summary, SUMMARY_NAME, error);
}

/* An input can be short of pages if a run was stopped in it, and no later run was given it. */
static ocrprep_status end_input(last_pass *pass, ocrprep_error *error)
{
    if (pass->pages_missing <= 0)
        return OCRPREP_OK;
    return text_list_printf(pass->watcher->messages, error, "%s: the manifest lacks %d of its pages, not done yet",
                            pass->source ? pass->source : "an input", pass->pages_missing);
}

static ocrprep_status begin_input(last_pass *pass, uint64_t key, int page_count, ocrprep_error *error)
{
    TRY(end_input(pass, error));
    pass->key = key;
    pass->pages_missing = page_count;
    return summarise_entry(pass, (journal_entry){ENTRY_INPUT, key, pass->inputs_seen++}, error);
}

static ocrprep_status check_texts(const layout *chosen, const ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count && chosen->text == TEXT_NEEDED; i++)
        if (region_is_sample(&page->regions.items[i]) && !region_has_text(&page->regions.items[i]))
            return FAIL(error, OCRPREP_BAD_DATA, "a journal is damaged: %s has no text", page->regions.items[i].crop);
    return OCRPREP_OK;
}

static ocrprep_status gather_page(last_pass *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    TRY(check_texts(pass->layout, page, error));
    pass->pages_seen++;
    if (--pass->pages_missing > 0)
        TRY(text_replace(&pass->source, page->source, error));
    for (size_t i = 0; i < INDEXER_COUNT; i++) {
        if (pass->indexers[i]->add)
            TRY(pass->indexers[i]->add(pass->states[i], &pass->files, page, notes, error));
        if (pass->indexers[i]->add_sample)
            TRY(samples_visit(&pass->files, page, notes, pass->indexers[i]->add_sample, pass->states[i], error));
    }
    record_write(&pass->line, page);
    buffer_add_char(&pass->line, '\n');
    TRY(write_line(pass, &pass->files, MANIFEST_FILE, error));
    return pass->watcher->page ? pass->watcher->page(pass->watcher->context, page, notes, error) : OCRPREP_OK;
}

static ocrprep_status visit_page(void *context, uint64_t key, int number, const ledger_page *stored,
                                 ocrprep_error *error)
{
    last_pass *pass = context;
    if (*pass->watcher->stop)
        return FAIL(error, OCRPREP_CANCELLED, "stopped");
    const char *text = "";
    if (stored->files_at)
        TRY(ledger_text(&pass->book, stored, stored->files_at, &text, error));
    if (!stored->record_at)
        return stored_files_remove(pass->files.folder, text, error);

    if (pass->inputs_seen == 0 || key != pass->key)
        TRY(begin_input(pass, key, stored->count, error));
    journal_entry entry = {ENTRY_FILES, key, number, stored->stamp, stored->count, text};
    if (stored->files_at)
        TRY(summarise_entry(pass, entry, error));
    entry.kind = stored->state;
    TRY(ledger_text(&pass->book, stored, stored->record_at, &entry.text, error));
    TRY(summarise_entry(pass, entry, error));

    ocrprep_page *page;
    json_t *notes;
    TRY(stored_record_read(entry.text, &page, &notes, error));
    ocrprep_status status = gather_page(pass, page, notes, error);
    ocrprep_page_free(page);
    json_decref(notes);
    return status;
}

static ocrprep_status gather(last_pass *pass, ocrprep_error *error)
{
    TRY(index_write(&pass->files, MANIFEST_FILE, NULL, 0, error));
    TRY(summarise_entry(pass, (journal_entry){ENTRY_SUMMARY}, error));
    for (size_t i = 0; i < INDEXER_COUNT; i++) {
        if (!(pass->states[i] = alloc_zeroed(1, pass->indexers[i]->state_size)))
            return FAIL_MEMORY(error);
        if (pass->indexers[i]->begin)
            TRY(pass->indexers[i]->begin(pass->states[i], &pass->files, error));
    }
    TRY(ledger_walk(&pass->book, visit_page, pass, error));
    TRY(end_input(pass, error));
    for (size_t i = 0; i < INDEXER_COUNT; i++)
        if (pass->indexers[i]->finish)
            TRY(pass->indexers[i]->finish(pass->states[i], &pass->files, error));
    for (size_t i = 0; i < pass->files.files.count; i++)
        TRY(summarise_entry(pass, (journal_entry){ENTRY_GATHERED, .text = pass->files.files.items[i].name}, error));
    TRY(index_publish(&pass->files, error));

    for (size_t i = 0; i < pass->book.gathered.count; i++)
        if (!index_has(&pass->files, pass->book.gathered.items[i]))
            TRY(stored_files_remove(pass->files.folder, pass->book.gathered.items[i], error));
    return OCRPREP_OK;
}

/* For a journal that is to replace that of a long run, or those of several, which a power cut must not take with it. */
static ocrprep_status flush_to_disk(const char *path, ocrprep_error *error)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    ocrprep_status status = OCRPREP_OK;
    if (descriptor < 0 || fdatasync(descriptor) != 0)
        status = FAIL_ERRNO(error, "cannot write %s", path);
    if (descriptor >= 0 && close(descriptor) != 0)
        status = FAIL_ERRNO(error, "cannot write %s", path);
    return status;
}

/* The summary first takes the highest number, which voids the others in one step, and then number 0. */
static ocrprep_status replace_journals(last_pass *pass, const journal_list *list, ocrprep_error *error)
{
    enum { PAGES_WORTH_A_FLUSH = 100 };
    const char *journals = pass->summary.folder, *part = pass->summary.files.items[0].part;
    TRY(index_close(&pass->summary, SUMMARY_NAME, error));
    if (pass->pages_seen >= PAGES_WORTH_A_FLUSH || list->count > 1)
        TRY(flush_to_disk(part, error));

    char *highest = journal_path(journals, list->count > 0 ? list->items[list->count - 1].number + 1 : 1);
    char *lowest = journal_path(journals, 0);
    ocrprep_status status = highest && lowest ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && rename(part, highest) != 0)
        status = FAIL_ERRNO(error, "cannot write %s", highest);
    if (status == OCRPREP_OK)
        status = journal_list_remove(journals, list, error);
    if (status == OCRPREP_OK && rename(highest, lowest) != 0)
        status = FAIL_ERRNO(error, "cannot write %s", lowest);
    free(highest);
    free(lowest);
    return status;
}

ocrprep_status last_pass_run(const char *folder, const char *journals, const journal_list *list,
                             const ocrprep_settings *settings, bool summarise, const pass_watcher *watcher,
                             ocrprep_error *error)
{
    const layout *chosen;
    TRY(layout_find(settings, &chosen, error));
    last_pass pass = {
        .watcher = watcher,
        .layout = chosen,
        .files = {settings, folder, watcher->messages},
        .summary = {settings, journals},
        .indexers = {&duplicate_remover, &dataset_totals, &chosen->index, &tensor_index},
    };
    ocrprep_status status = ledger_load(&pass.book, journals, list, error);
    if (status == OCRPREP_OK)
        status = gather(&pass, error);
    ledger_free(&pass.book);
    if (status == OCRPREP_OK && summarise)
        status = replace_journals(&pass, list, error);

    for (size_t i = 0; i < INDEXER_COUNT; i++) {
        if (pass.states[i] && pass.indexers[i]->release)
            pass.indexers[i]->release(pass.states[i]);
        free(pass.states[i]);
    }
    index_files_free(&pass.files);
    index_files_free(&pass.summary);
    buffer_free(&pass.line);
    free(pass.source);
    return status;
}
