#include "dataset/folder/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/memory.h"
#include "labels/record.h"
#include "labels/syntax/json.h"
#include "store/file_record.h"

/* The first list is that of no run: it takes the inputs that have lost their positions in the others. */
#define SPARE_LIST 0

typedef struct ledger_input {
    int list, position;
    int last_page;
    uint64_t source;
} ledger_input;

static uint64_t pair_key(uint64_t first, int64_t second)
{
    return hash_bytes(&second, sizeof second, first);
}

ocrprep_status ledger_last_page(const ledger *known, uint64_t key, int *number, ocrprep_error *error)
{
    ledger_input input;
    TRY(disk_table_get(&known->inputs, key, &input, error));
    *number = input.last_page;
    return OCRPREP_OK;
}

ocrprep_status ledger_find(const ledger *known, uint64_t key, int number, ledger_page *page, ocrprep_error *error)
{
    return disk_table_get(&known->pages, pair_key(key, number), page, error);
}

ocrprep_status ledger_source(const ledger *known, uint64_t key, known_source *source, ocrprep_error *error)
{
    ledger_input input;
    TRY(disk_table_get(&known->inputs, key, &input, error));
    return source_by_key(&known->sources, input.source, source, error);
}

ocrprep_status ledger_put(ledger *known, uint64_t key, int number, const ledger_page *page, ocrprep_error *error)
{
    return disk_table_put(&known->pages, pair_key(key, number), page, error);
}

ocrprep_status ledger_drop(ledger *known, uint64_t key, int number, ocrprep_error *error)
{
    return ledger_put(known, key, number, &(ledger_page){ENTRY_DROP}, error);
}

static ocrprep_status put_input(ledger *known, uint64_t key, const ledger_input *input, ocrprep_error *error)
{
    ledger_list *list = &known->lists.items[input->list];
    list->length = MAX(list->length, input->position + 1);
    TRY(disk_table_put(&known->inputs, key, input, error));
    return disk_table_put(&known->positions, pair_key((uint64_t)input->list, input->position), &key, error);
}

/* Two lists of the same paths can stand for other files, as from two working folders. The earlier input must stay. */
static ocrprep_status vacate_position(ledger *known, uint64_t newcomer, int list, int position, ocrprep_error *error)
{
    uint64_t key;
    ledger_input input;
    TRY(disk_table_get(&known->positions, pair_key((uint64_t)list, position), &key, error));
    if (key == 0 || key == newcomer)
        return OCRPREP_OK;
    TRY(disk_table_get(&known->inputs, key, &input, error));
    if (input.list != list || input.position != position)
        return OCRPREP_OK;
    input.list = SPARE_LIST;
    input.position = known->lists.items[SPARE_LIST].length;
    return put_input(known, key, &input, error);
}

static ocrprep_status note_input(ledger *known, const journal_entry *entry, int list, ocrprep_error *error)
{
    ledger_input input = {list, (int)entry->number};
    input.source = *entry->text ? hash_bytes(entry->text, strlen(entry->text), 0) : 0;
    TRY(ledger_last_page(known, entry->key, &input.last_page, error));
    TRY(vacate_position(known, entry->key, list, input.position, error));
    return put_input(known, entry->key, &input, error);
}

static ocrprep_status note_page(ledger *known, const journal_entry *entry, int64_t at, ocrprep_error *error)
{
    int number = (int)entry->number;
    ledger_page before;
    TRY(ledger_find(known, entry->key, number, &before, error));
    ledger_page page = {entry->kind, known->reader.number, .stamp = entry->stamp, .count = (int)entry->count};
    page.retried = entry->kind == ENTRY_TRY && (before.state == ENTRY_TRY || before.state == ENTRY_CRASHED);
    if (entry->kind == ENTRY_FILES)
        page.files_at = at;
    if (entry->kind >= ENTRY_DONE)
        page.record_at = at;
    if (entry->kind == ENTRY_DONE && before.state == ENTRY_FILES && before.journal == page.journal)
        page.files_at = before.files_at;
    known->has_results |= entry->kind == ENTRY_DONE;
    TRY(disk_table_put(&known->pages, pair_key(entry->key, number), &page, error));
    if (number == 0 || before.state != ENTRY_DROP)
        return OCRPREP_OK;

    ledger_input input;
    TRY(disk_table_get(&known->inputs, entry->key, &input, error));
    input.last_page = MAX(input.last_page, number);
    return disk_table_put(&known->inputs, entry->key, &input, error);
}

static ocrprep_status note_stamp(ledger *known, const journal_entry *entry, ocrprep_error *error)
{
    ledger_page page;
    TRY(ledger_find(known, entry->key, (int)entry->number, &page, error));
    page.stamp = entry->stamp;
    return ledger_put(known, entry->key, (int)entry->number, &page, error);
}

static ocrprep_status find_list(ledger *known, const journal_facts *facts, int *index, ocrprep_error *error)
{
    for (*index = 0; (size_t)*index < known->lists.count; (*index)++) {
        const ledger_list *list = &known->lists.items[*index];
        if (facts->ended && list->ended && list->hash == facts->list_hash)
            return OCRPREP_OK;
    }
    ledger_list *list = LIST_ADD(&known->lists);
    if (!list)
        return FAIL_MEMORY(error);
    *list = (ledger_list){facts->ended, facts->list_hash};
    return OCRPREP_OK;
}

/* Ends with OCRPREP_END. */
static ocrprep_status load_journal(ledger *known, const journal_facts *facts, ocrprep_error *error)
{
    int list;
    TRY(find_list(known, facts, &list, error));
    known->latest_list = list;
    known->summary = facts->is_summary ? facts->number : known->summary;
    TRY(journal_seek(&known->reader, facts->number, 0, error));
    for (;;) {
        int64_t at = known->reader.offset;
        journal_entry entry;
        TRY(journal_read(&known->reader, &entry, error));
        if (entry.kind <= ENTRY_CRASHED)
            TRY(note_page(known, &entry, at, error));
        else if (entry.kind == ENTRY_STAMP)
            TRY(note_stamp(known, &entry, error));
        else if (entry.kind == ENTRY_INPUT)
            TRY(note_input(known, &entry, list, error));
        else if (entry.kind == ENTRY_SOURCE)
            TRY(source_table_load(&known->sources, &entry, facts->number, at, error));
        else if (entry.kind == ENTRY_OWNER)
            TRY(key_map_put(&known->owners, entry.key, (uint64_t)entry.number + 1, error));
        else if ((entry.kind == ENTRY_BEGIN || entry.kind == ENTRY_SUMMARY) && *entry.text)
            TRY(text_replace(&known->working_folder, path_unescape((char *)entry.text), error));
    }
}

ocrprep_status ledger_load(ledger *known, const char *journals, const journal_list *list, ocrprep_error *error)
{
    *known = (ledger){
        .pages = {journals, sizeof(ledger_page)},
        .inputs = {journals, sizeof(ledger_input)},
        .positions = {journals, sizeof(uint64_t)},
        .summary = -1,
        .reader = {journals},
    };
    source_table_init(&known->sources, journals);
    if (!LIST_ADD(&known->lists))
        return FAIL_MEMORY(error);
    journal_list summary = journal_list_summary(list);
    for (size_t i = summary.count > 0 ? (size_t)(summary.items - list->items) : 0; i < list->count; i++) {
        ocrprep_status status = load_journal(known, &list->items[i], error);
        if (status != OCRPREP_END)
            return status;
    }
    return OCRPREP_OK;
}

void ledger_free(ledger *known)
{
    disk_table_free(&known->pages);
    disk_table_free(&known->inputs);
    disk_table_free(&known->positions);
    free(known->lists.items);
    source_table_free(&known->sources);
    free(known->working_folder);
    key_map_free(&known->owners);
    journal_reader_free(&known->reader);
    *known = (ledger){0};
}

ocrprep_status ledger_text(ledger *known, const ledger_page *page, int64_t at, const char **text, ocrprep_error *error)
{
    journal_entry entry = {.text = ""};
    if (at > 0)
        TRY(journal_read_at(&known->reader, page->journal, at, &entry, error));
    *text = entry.text;
    return OCRPREP_OK;
}

ocrprep_status ledger_record(ledger *known, const ledger_page *stored, ocrprep_page **page, json_t **notes,
                             ocrprep_error *error)
{
    const char *text;
    *page = NULL;
    *notes = NULL;
    TRY(ledger_text(known, stored, stored->record_at, &text, error));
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

static ocrprep_status walk_position(ledger *known, int list, int position, ledger_visitor *visit, void *context,
                                    ocrprep_error *error)
{
    uint64_t key;
    ledger_input input;
    TRY(disk_table_get(&known->positions, pair_key((uint64_t)list, position), &key, error));
    TRY(disk_table_get(&known->inputs, key, &input, error));
    if (input.list != list || input.position != position)
        return OCRPREP_OK;
    for (int number = 1; number <= input.last_page; number++) {
        ledger_page page;
        TRY(ledger_find(known, key, number, &page, error));
        bool was_mistyped = page.state == ENTRY_FAILED && page.stamp == 0 && list != known->latest_list;
        if (page.state != ENTRY_DROP && !was_mistyped)
            TRY(visit(context, key, number, &page, error));
    }
    return OCRPREP_OK;
}

ocrprep_status ledger_walk(ledger *known, ledger_visitor *visit, void *context, ocrprep_error *error)
{
    for (int list = 0; (size_t)list < known->lists.count; list++)
        for (int position = 0; position < known->lists.items[list].length; position++)
            TRY(walk_position(known, list, position, visit, context, error));
    return OCRPREP_OK;
}
