#include "dataset/folder/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/memory.h"
#include "labels/record.h"
#include "labels/syntax/json.h"
#include "store/file_record.h"

typedef struct ledger_input {
    int list, place;
    int last_page;
    uint64_t source;
} ledger_input;

static uint64_t pair_key(uint64_t first, int64_t second)
{
    return hash_bytes(&second, sizeof second, first);
}

ocrprep_status ledger_last_page(const ledger *book, uint64_t key, int *number, ocrprep_error *error)
{
    ledger_input input;
    TRY(disk_table_get(&book->inputs, key, &input, error));
    *number = input.last_page;
    return OCRPREP_OK;
}

ocrprep_status ledger_find(const ledger *book, uint64_t key, int number, ledger_page *page, ocrprep_error *error)
{
    return disk_table_get(&book->pages, pair_key(key, number), page, error);
}

ocrprep_status ledger_source(const ledger *book, uint64_t key, known_source *source, ocrprep_error *error)
{
    ledger_input input;
    TRY(disk_table_get(&book->inputs, key, &input, error));
    return source_by_key(&book->sources, input.source, source, error);
}

ocrprep_status ledger_put(ledger *book, uint64_t key, int number, const ledger_page *page, ocrprep_error *error)
{
    return disk_table_put(&book->pages, pair_key(key, number), page, error);
}

ocrprep_status ledger_drop(ledger *book, uint64_t key, int number, ocrprep_error *error)
{
    return ledger_put(book, key, number, &(ledger_page){ENTRY_DROP}, error);
}

static ocrprep_status note_input(ledger *book, const journal_entry *entry, int list, ocrprep_error *error)
{
    ledger_input input = {list, (int)entry->number};
    input.source = *entry->text ? hash_bytes(entry->text, strlen(entry->text), 0) : 0;
    TRY(ledger_last_page(book, entry->key, &input.last_page, error));
    book->lists.items[list].length = MAX(book->lists.items[list].length, input.place + 1);
    TRY(disk_table_put(&book->inputs, entry->key, &input, error));
    return disk_table_put(&book->places, pair_key((uint64_t)list, input.place), &entry->key, error);
}

static ocrprep_status note_page(ledger *book, const journal_entry *entry, int64_t at, ocrprep_error *error)
{
    int number = (int)entry->number;
    ledger_page before;
    TRY(ledger_find(book, entry->key, number, &before, error));
    ledger_page page = {entry->kind, book->reader.number, .stamp = entry->stamp, .count = (int)entry->count};
    page.retried = entry->kind == ENTRY_TRY && (before.state == ENTRY_TRY || before.state == ENTRY_CRASHED);
    if (entry->kind == ENTRY_FILES)
        page.files_at = at;
    if (entry->kind >= ENTRY_DONE)
        page.record_at = at;
    if (entry->kind == ENTRY_DONE && before.state == ENTRY_FILES && before.journal == page.journal)
        page.files_at = before.files_at;
    book->has_results |= entry->kind == ENTRY_DONE;
    TRY(disk_table_put(&book->pages, pair_key(entry->key, number), &page, error));
    if (number == 0 || before.state != ENTRY_DROP)
        return OCRPREP_OK;

    ledger_input input;
    TRY(disk_table_get(&book->inputs, entry->key, &input, error));
    input.last_page = MAX(input.last_page, number);
    return disk_table_put(&book->inputs, entry->key, &input, error);
}

static ocrprep_status find_list(ledger *book, const journal_facts *facts, int *index, ocrprep_error *error)
{
    for (*index = 0; (size_t)*index < book->lists.count; (*index)++) {
        const ledger_list *list = &book->lists.items[*index];
        if (facts->ended && list->ended && list->hash == facts->list_hash)
            return OCRPREP_OK;
    }
    ledger_list *list = LIST_ADD(&book->lists);
    if (!list)
        return FAIL_MEMORY(error);
    *list = (ledger_list){facts->ended, facts->list_hash};
    return OCRPREP_OK;
}

/* Ends with OCRPREP_END. */
static ocrprep_status load_journal(ledger *book, const journal_facts *facts, ocrprep_error *error)
{
    int list;
    TRY(find_list(book, facts, &list, error));
    book->latest_list = list;
    book->summary = facts->is_summary ? facts->number : book->summary;
    TRY(journal_seek(&book->reader, facts->number, 0, error));
    for (;;) {
        int64_t at = book->reader.offset;
        journal_entry entry;
        TRY(journal_read(&book->reader, &entry, error));
        if (entry.kind <= ENTRY_CRASHED)
            TRY(note_page(book, &entry, at, error));
        else if (entry.kind == ENTRY_INPUT)
            TRY(note_input(book, &entry, list, error));
        else if (entry.kind == ENTRY_SOURCE)
            TRY(source_table_load(&book->sources, &entry, facts->number, at, error));
        else if (entry.kind == ENTRY_OWNER)
            TRY(key_map_put(&book->owners, entry.key, (uint64_t)entry.number + 1, error));
        else if ((entry.kind == ENTRY_BEGIN || entry.kind == ENTRY_SUMMARY) && *entry.text)
            TRY(text_replace(&book->working_folder, path_unescape((char *)entry.text), error));
    }
}

ocrprep_status ledger_load(ledger *book, const char *journals, const journal_list *list, ocrprep_error *error)
{
    *book = (ledger){
        .pages = {journals, sizeof(ledger_page)},
        .inputs = {journals, sizeof(ledger_input)},
        .places = {journals, sizeof(uint64_t)},
        .summary = -1,
        .reader = {journals},
    };
    source_table_init(&book->sources, journals);
    journal_list summary = journal_list_summary(list);
    for (size_t i = summary.count > 0 ? (size_t)(summary.items - list->items) : 0; i < list->count; i++) {
        ocrprep_status status = load_journal(book, &list->items[i], error);
        if (status != OCRPREP_END)
            return status;
    }
    return OCRPREP_OK;
}

void ledger_free(ledger *book)
{
    disk_table_free(&book->pages);
    disk_table_free(&book->inputs);
    disk_table_free(&book->places);
    free(book->lists.items);
    source_table_free(&book->sources);
    free(book->working_folder);
    key_map_free(&book->owners);
    journal_reader_free(&book->reader);
    *book = (ledger){0};
}

ocrprep_status ledger_text(ledger *book, const ledger_page *page, int64_t at, const char **text, ocrprep_error *error)
{
    journal_entry entry = {.text = ""};
    if (at > 0)
        TRY(journal_read_at(&book->reader, page->journal, at, &entry, error));
    *text = entry.text;
    return OCRPREP_OK;
}

ocrprep_status ledger_record(ledger *book, const ledger_page *stored, ocrprep_page **page, json_t **notes,
                             ocrprep_error *error)
{
    const char *text;
    *page = NULL;
    *notes = NULL;
    TRY(ledger_text(book, stored, stored->record_at, &text, error));
    const char *tab = text + strcspn(text, "\t");
    ocrprep_status status = *tab ? json_parse_with(0, tab, strlen(tab), notes, NULL, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        status = record_read(text, (size_t)(tab - text), page, error);
    if (status == OCRPREP_OK)
        return OCRPREP_OK;
    if (status != OCRPREP_NO_MEMORY)
        error_prefix(error, "a journal is damaged");
    json_decref(*notes);
    *notes = NULL;
    return status;
}

static int add_to_buffer(const char *bytes, size_t size, void *out)
{
    buffer_add(out, bytes, size);
    return 0;
}

void ledger_format_record(buffer *out, const ocrprep_page *page, const json_t *notes)
{
    record_write(out, page);
    if (!notes)
        return;
    buffer_add_char(out, '\t');
    out->failed |= json_dump_callback(notes, add_to_buffer, out, JSON_COMPACT) != 0;
}

static ocrprep_status walk_place(ledger *book, int list, int place, ledger_visitor *visit, void *context,
                                 ocrprep_error *error)
{
    uint64_t key;
    ledger_input input;
    TRY(disk_table_get(&book->places, pair_key((uint64_t)list, place), &key, error));
    TRY(disk_table_get(&book->inputs, key, &input, error));
    if (input.list != list || input.place != place)
        return OCRPREP_OK;
    for (int number = 1; number <= input.last_page; number++) {
        ledger_page page;
        TRY(ledger_find(book, key, number, &page, error));
        bool was_mistyped = page.state == ENTRY_FAILED && page.stamp == 0 && list != book->latest_list;
        if (page.state != ENTRY_DROP && !was_mistyped)
            TRY(visit(context, key, number, &page, error));
    }
    return OCRPREP_OK;
}

ocrprep_status ledger_walk(ledger *book, ledger_visitor *visit, void *context, ocrprep_error *error)
{
    for (int list = 0; (size_t)list < book->lists.count; list++)
        for (int place = 0; place < book->lists.items[list].length; place++)
            TRY(walk_place(book, list, place, visit, context, error));
    return OCRPREP_OK;
}
