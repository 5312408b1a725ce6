/* Storing pages in an output folder, and taking up those of earlier runs. */
#include <stdlib.h>

#include "core/memory.h"
#include "dataset/folder/file_sizes.h"
#include "dataset/folder/output.h"
#include "dataset/folder/stored_files.h"
#include "labels/record.h"

static ocrprep_status append(output_folder *folder, entry_kind kind, const input_id *input, int number,
                             const buffer *text, ocrprep_error *error)
{
    TRY(buffer_status(text, error));
    journal_entry entry = {kind, input->key, number, input->stamp, input->page_count, text->data};
    return journal_append(&folder->journal, &entry, error);
}

ocrprep_status output_mark(output_folder *folder, entry_kind kind, const input_id *input, int number,
                           ocrprep_error *error)
{
    return append(folder, kind, input, number, &(buffer){0}, error);
}

/* An input that cannot be found keeps its results: its disk may only be unmounted. */
static bool is_current(const ledger_page *page, const input_id *input)
{
    return input->stamp == 0 || page->stamp == input->stamp;
}

/* The journal hears of it first, so that it never calls a page done whose files are gone. */
static ocrprep_status drop_page(output_folder *folder, const input_id *input, int number, const ledger_page *page,
                                ocrprep_error *error)
{
    if (page->files_at) {
        journal_entry entry = {ENTRY_FILES, input->key, number};
        TRY(ledger_text(&folder->earlier, page, page->files_at, &entry.text, error));
        TRY(journal_append(&folder->journal, &entry, error));
        TRY(stored_files_remove(folder->path, entry.text, error));
    }
    TRY(ledger_drop(&folder->earlier, input->key, number, error));
    return output_mark(folder, ENTRY_DROP, input, number, error);
}

/* With no `finished`, drops every page. */
static ocrprep_status review(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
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
            TRY(file_sizes_check(folder->path, &folder->earlier, &page, &damaged, error));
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

ocrprep_status output_review(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
                             ocrprep_error *error)
{
    *outdated = false;
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = review(folder, input, finished, outdated, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    return status;
}

ocrprep_status output_forget(output_folder *folder, const input_id *input, ocrprep_error *error)
{
    bool outdated;
    return output_review(folder, input, NULL, &outdated, error);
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

static ocrprep_status recall(ledger *earlier, const input_id *input, int number, ocrprep_page **page, json_t **notes,
                             ocrprep_error *error)
{
    ledger_page stored;
    TRY(ledger_find(earlier, input->key, number, &stored, error));
    if (stored.state != ENTRY_DONE)
        return OCRPREP_OK;
    const char *text;
    TRY(ledger_text(earlier, &stored, stored.record_at, &text, error));
    return stored_record_read(text, page, notes, error);
}

ocrprep_status output_recall(output_folder *folder, const input_id *input, int number, ocrprep_page **page,
                             json_t **notes, ocrprep_error *error)
{
    pthread_mutex_lock(&folder->earlier_lock);
    ocrprep_status status = recall(&folder->earlier, input, number, page, notes, error);
    pthread_mutex_unlock(&folder->earlier_lock);
    return status;
}

static int add_to_buffer(const char *bytes, size_t size, void *out)
{
    buffer_add(out, bytes, size);
    return 0;
}

static ocrprep_status commit(output_folder *folder, entry_kind kind, const input_id *input, page_output *made,
                             buffer *text, ocrprep_error *error)
{
    TRY(file_sizes_note(made, error));
    for (size_t i = 0; i < made->files.count; i++)
        buffer_printf(text, "%s%s", i > 0 ? "\t" : "", made->files.items[i].path);
    if (made->files.count > 0)
        TRY(append(folder, ENTRY_FILES, input, made->page->number, text, error));
    for (size_t i = 0; i < made->files.count; i++)
        TRY(stored_file_write(folder->path, made->files.items[i].path, &made->files.items[i].bytes, error));

    buffer_truncate(text, 0);
    record_write(text, made->page);
    if (made->notes) {
        buffer_add_char(text, '\t');
        if (json_dump_callback(made->notes, add_to_buffer, text, JSON_COMPACT) != 0)
            return FAIL_MEMORY(error);
    }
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
