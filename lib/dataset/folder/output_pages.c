/* Storing pages in an output folder, and taking up those of earlier runs. */
#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/memory.h"
#include "dataset/folder/output.h"
#include "store/content.h"

static ocrprep_status append(output_folder *folder, entry_kind kind, const input_id *input, int number,
                             const buffer *text, ocrprep_error *error)
{
    TRY(buffer_status(text, error));
    journal_entry entry = {kind, input->key, number, input->stamp, input->page_count, text->data};
    return journal_append(&folder->journal, &entry, error);
}

uint64_t input_key(const source_name *name, int page)
{
    return hash_bytes(name->text, strlen(name->text), (uint64_t)page);
}

ocrprep_status output_note_source(output_folder *folder, const source_facts *facts, const char *place, const char *path,
                                  ocrprep_error *error)
{
    buffer text = {0};
    journal_entry entry;
    int64_t at;
    ocrprep_status status = source_entry(facts, place, path, &text, &entry, error);
    if (status == OCRPREP_OK)
        status = journal_append_at(&folder->journal, &entry, &at, error);
    if (status == OCRPREP_OK)
        status = source_table_load(&folder->earlier.sources, &entry, folder->journal_number, at, error);
    buffer_free(&text);
    return status;
}

ocrprep_status output_note_input(output_folder *folder, const input_id *input, const source_name *name, int64_t place,
                                 ocrprep_error *error)
{
    return journal_append(&folder->journal, &(journal_entry){ENTRY_INPUT, input->key, place, .text = name->text},
                          error);
}

ocrprep_status output_mark(output_folder *folder, entry_kind kind, const input_id *input, int number,
                           ocrprep_error *error)
{
    return append(folder, kind, input, number, &(buffer){0}, error);
}

/* An input that cannot be found keeps its results: its disk may only be unmounted. */
static bool is_current(const ledger_page *page, const input_id *input)
{
    return input->stamp == 0 || page->stamp == input->stamp || page->stamp == input->format_1_stamp;
}

/* The journal hears of it first, so that it never calls a page done whose files are gone. */
static ocrprep_status drop_page(output_folder *folder, const input_id *input, int number, const ledger_page *page,
                                ocrprep_error *error)
{
    if (page->files_at) {
        journal_entry entry = {ENTRY_FILES, input->key, number};
        TRY(ledger_text(&folder->earlier, page, page->files_at, &entry.text, error));
        listed_file file;
        for (const char *list = entry.text; file_list_next(&list, &file);)
            TRY(page_file_check_removal(&folder->files, file.name, error));
        TRY(journal_append(&folder->journal, &entry, error));
        for (const char *list = entry.text; file_list_next(&list, &file);)
            TRY(page_file_remove(&folder->files, file.name, file.content, error));
    }
    TRY(ledger_drop(&folder->earlier, input->key, number, error));
    return output_mark(folder, ENTRY_DROP, input, number, error);
}

ocrprep_status output_page_is_lost(output_folder *folder, const ledger_page *page, bool *lost, ocrprep_error *error)
{
    const char *text;
    TRY(ledger_text(&folder->earlier, page, page->files_at ? page->files_at : page->record_at, &text, error));
    if (page->files_at)
        return page_files_are_lost(&folder->files, text, lost, error);
    const char *notes = strchr(text, '\t');
    *lost = notes && strstr(notes, "\"" FILE_COUNT_NOTE "\":");
    return OCRPREP_OK;
}

/* With no `finished`, drops every page. */
static ocrprep_status take_up(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
                              ocrprep_error *error)
{
    int last_page, wanted = 0;
    TRY(ledger_last_page(&folder->earlier, input->key, &last_page, error));
    for (int number = 1; number <= last_page; number++) {
        ledger_page page;
        TRY(ledger_find(&folder->earlier, input->key, number, &page, error));
        bool is_useful = page.state == ENTRY_DONE || page.state == ENTRY_TRY || page.state == ENTRY_CRASHED;
        bool is_kept = finished && is_useful && is_current(&page, input), damaged = false;
        *outdated |= page.state == ENTRY_DONE && !is_current(&page, input);
        if (is_kept && page.state == ENTRY_DONE && input->stamp != 0)
            TRY(output_page_is_lost(folder, &page, &damaged, error));
        if (page.state != ENTRY_DROP && (!is_kept || damaged)) {
            TRY(drop_page(folder, input, number, &page, error));
        } else if (page.state == ENTRY_DONE) {
            int *entry = LIST_ADD(finished);
            if (!entry)
                return FAIL_MEMORY(error);
            *entry = number;
            wanted = page.count;
        }
    }
    if (finished && finished->count != (size_t)wanted)
        finished->count = 0;
    return OCRPREP_OK;
}

ocrprep_status output_take_up(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
                              ocrprep_error *error)
{
    *outdated = false;
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = take_up(folder, input, finished, outdated, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    return status;
}

ocrprep_status output_forget(output_folder *folder, const input_id *input, ocrprep_error *error)
{
    bool outdated;
    return output_take_up(folder, input, NULL, &outdated, error);
}

ocrprep_status output_lost_runs(output_folder *folder, const input_id *input, int number, int *count,
                                ocrprep_error *error)
{
    ledger_page page = {0}, first = {0};
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = ledger_find(&folder->earlier, input->key, number, &page, error);
    /* A file that crashed in opening is on record as its first page. */
    if (status == OCRPREP_OK && number == 0)
        status = ledger_find(&folder->earlier, input->key, 1, &first, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    *count = page.retried || page.state == ENTRY_CRASHED || first.state == ENTRY_CRASHED ? 2 : page.state == ENTRY_TRY;
    return status;
}

static ocrprep_status restamp_page(output_folder *folder, const input_id *input, int number, ocrprep_error *error)
{
    ledger_page page;
    TRY(ledger_find(&folder->earlier, input->key, number, &page, error));
    if (page.state != ENTRY_DONE)
        return OCRPREP_OK;
    page.stamp = input->stamp;
    TRY(journal_append(&folder->journal, &(journal_entry){ENTRY_STAMP, input->key, number, page.stamp}, error));
    return ledger_put(&folder->earlier, input->key, number, &page, error);
}

ocrprep_status output_restamp(output_folder *folder, const input_id *input, ocrprep_error *error)
{
    int last_page = 0;
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = ledger_last_page(&folder->earlier, input->key, &last_page, error);
    for (int number = 1; number <= last_page && status == OCRPREP_OK; number++)
        status = restamp_page(folder, input, number, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    return status;
}

static ocrprep_status recall(ledger *earlier, uint64_t key, int number, ocrprep_page **page, json_t **notes,
                             uint64_t *stamp, ocrprep_error *error)
{
    int last = number;
    if (number == 0)
        TRY(ledger_last_page(earlier, key, &last, error));
    ledger_page stored = {0};
    for (number = MAX(number, 1); number <= last && stored.state != ENTRY_DONE; number++)
        TRY(ledger_find(earlier, key, number, &stored, error));
    if (stamp)
        *stamp = stored.stamp;
    return stored.state == ENTRY_DONE ? ledger_record(earlier, &stored, page, notes, error) : OCRPREP_OK;
}

ocrprep_status output_recall(output_folder *folder, uint64_t key, int number, ocrprep_page **page, json_t **notes,
                             uint64_t *stamp, ocrprep_error *error)
{
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = recall(&folder->earlier, key, number, page, notes, stamp, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    return status;
}

static ocrprep_status commit(output_folder *folder, entry_kind kind, const input_id *input, page_output *made,
                             buffer *text, ocrprep_error *error)
{
    page_file *files = made->files.items;
    for (size_t i = 0; i < made->files.count; i++) {
        TRY(buffer_status(&files[i].bytes, error));
        files[i].content = content_of_bytes(files[i].bytes.data, files[i].bytes.size);
        file_list_add(text, files[i].path, (int64_t)files[i].bytes.size, files[i].content);
    }
    if (made->files.count > 0) {
        TRY(page_output_note(made, FILE_COUNT_NOTE, json_integer((json_int_t)made->files.count), error));
        TRY(append(folder, ENTRY_FILES, input, made->page->number, text, error));
    }
    for (size_t i = 0; i < made->files.count; i++)
        TRY(page_file_write(&folder->files, files[i].path, &files[i].bytes, files[i].content, error));
    buffer_truncate(text, 0);
    ledger_format_record(text, made->page, made->notes);
    return append(folder, kind, input, made->page->number, text, error);
}

ocrprep_status output_commit(output_folder *folder, entry_kind kind, const input_id *input, page_output *made,
                             ocrprep_error *error)
{
    buffer text = {0};
    ocrprep_status status = commit(folder, kind, input, made, &text, error);
    buffer_free(&text);
    return status;
}
