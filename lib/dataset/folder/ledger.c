#include "dataset/folder/ledger.h"

#include <stdlib.h>

#include "core/hash.h"
#include "core/memory.h"

typedef struct ledger_input {
    int list, place;
    int last_page;
} ledger_input;

static uint64_t pair_key(uint64_t first, int64_t second)
{
    return hash_bytes(&second, sizeof second, first);
}

/* The index of the first journal that no summary replaces. */
static size_t first_journal(const journal_list *list)
{
    size_t first = 0;
    for (size_t i = 0; i < list->count; i++)
        first = list->items[i].is_summary ? i : first;
    return first;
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

ocrprep_status ledger_drop(ledger *book, uint64_t key, int number, ocrprep_error *error)
{
    return disk_table_put(&book->pages, pair_key(key, number), &(ledger_page){ENTRY_DROP}, error);
}

static ocrprep_status note_input(ledger *book, const journal_entry *entry, int list, ocrprep_error *error)
{
    ledger_input input = {list, (int)entry->number};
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
    TRY(journal_seek(&book->reader, facts->number, 0, error));
    for (;;) {
        int64_t at = book->reader.offset;
        journal_entry entry;
        TRY(journal_read(&book->reader, &entry, error));
        if (entry.kind <= ENTRY_CRASHED)
            TRY(note_page(book, &entry, at, error));
        else if (entry.kind == ENTRY_INPUT)
            TRY(note_input(book, &entry, list, error));
        else if (entry.kind == ENTRY_GATHERED)
            TRY(text_list_add(&book->gathered, entry.text, error));
    }
}

ocrprep_status ledger_load(ledger *book, const char *journals, const journal_list *list, ocrprep_error *error)
{
    *book = (ledger){
        .pages = {journals, sizeof(ledger_page)},
        .inputs = {journals, sizeof(ledger_input)},
        .places = {journals, sizeof(uint64_t)},
        .reader = {journals},
    };
    for (size_t i = first_journal(list); i < list->count; i++) {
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
    text_list_free(&book->gathered);
    journal_reader_free(&book->reader);
    *book = (ledger){0};
}

ocrprep_status ledger_text(ledger *book, const ledger_page *page, int64_t at, const char **text, ocrprep_error *error)
{
    TRY(journal_seek(&book->reader, page->journal, at, error));
    journal_entry entry;
    ocrprep_status status = journal_read(&book->reader, &entry, error);
    if (status == OCRPREP_END)
        return FAIL(error, OCRPREP_BAD_DATA, "journal %d in %s was cut short", page->journal, book->reader.journals);
    if (status == OCRPREP_OK)
        *text = entry.text;
    return status;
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
