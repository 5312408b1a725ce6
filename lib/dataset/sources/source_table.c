#include "dataset/sources/source_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "store/content.h"
#include "store/file_record.h"

_Static_assert(sizeof(known_source) <= DISK_TABLE_MAX_VALUE, "a source fits in a table's slot");

/* What a link starts from. All share one table, so this is the seed of their keys. */
typedef enum link_kind {
    LINK_PLACE = 1, /* to a source's key */
    LINK_PAGE_SHOWN,
    LINK_SIZE,     /* to 1 */
    LINK_DOCUMENT, /* to a split hash */
    LINK_NAME_HASH,
    LINK_FOLDER,
    LINK_CONTENT, /* to the length of a chain of sources, whose members have keys of their own */
    LINK_SPENT,   /* from a chain, to how many at its start are known to be listed or taken */
} link_kind;

static uint64_t number_key(link_kind kind, uint64_t number)
{
    return hash_bytes(&number, sizeof number, kind);
}

static uint64_t place_key(const char *place)
{
    return hash_bytes(place, strlen(place), LINK_PLACE);
}

static uint64_t folder_key(const char *place)
{
    return hash_bytes(place, (size_t)(path_name(place) - place), LINK_FOLDER);
}

static uint64_t chain_key(uint64_t content, const char *file_name)
{
    uint64_t key = number_key(LINK_CONTENT, content);
    return file_name ? hash_bytes(file_name, strlen(file_name), key) : key;
}

static uint64_t member_key(uint64_t chain, uint64_t index)
{
    return hash_bytes(&index, sizeof index, chain);
}

void source_table_init(source_table *table, const char *journals)
{
    *table = (source_table){{journals, sizeof(known_source)}, {journals, sizeof(uint64_t)}, {journals}};
}

void source_table_free(source_table *table)
{
    disk_table_free(&table->sources);
    disk_table_free(&table->links);
    journal_reader_free(&table->reader);
    key_map_free(&table->has_split_hash);
    free(table->split_hashes.items);
}

ocrprep_status source_entry(const source_facts *facts, const char *place, const char *path, buffer *text,
                            journal_entry *entry, ocrprep_error *error)
{
    buffer_truncate(text, 0);
    buffer_printf(text, "%s %" PRId64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\t",
                  facts->name.text, facts->size, facts->split_hash, facts->name_hash, facts->document, facts->shows,
                  facts->format_1_input);
    path_add_escaped(text, place);
    buffer_add_char(text, '\t');
    path_add_escaped(text, path);
    *entry = (journal_entry){ENTRY_SOURCE, source_name_key(&facts->name), facts->is_repeat, facts->content,
                             .text = text->data};
    return buffer_status(text, error);
}

static bool parse_entry(const journal_entry *entry, source_facts *facts, const char **place, const char **path)
{
    char *text = (char *)entry->text, *first_tab = strchr(text, '\t');
    char *second_tab = first_tab ? strchr(first_tab + 1, '\t') : NULL;
    size_t length = strcspn(text, " ");
    if (!second_tab || !source_name_is_valid(text, length))
        return false;
    *first_tab = *second_tab = '\0';
    *facts = (source_facts){.content = entry->stamp, .is_repeat = entry->number != 0};
    memcpy(facts->name.text, text, length);
    facts->size = strtoll(text + length, &text, 10);
    uint64_t *const hashes[] = {&facts->split_hash, &facts->name_hash, &facts->document, &facts->shows,
                                &facts->format_1_input};
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        *hashes[i] = strtoull(text, &text, 16);
    *place = path_unescape(first_tab + 1);
    *path = path_unescape(second_tab + 1);
    return true;
}

static ocrprep_status link_once(source_table *table, uint64_t key, uint64_t value, ocrprep_error *error)
{
    uint64_t before;
    TRY(disk_table_get(&table->links, key, &before, error));
    return before ? OCRPREP_OK : disk_table_put(&table->links, key, &value, error);
}

static ocrprep_status add_to_chain(source_table *table, uint64_t chain, uint64_t source, ocrprep_error *error)
{
    uint64_t length;
    TRY(disk_table_get(&table->links, chain, &length, error));
    TRY(disk_table_put(&table->links, member_key(chain, length), &source, error));
    return disk_table_put(&table->links, chain, &(uint64_t){length + 1}, error);
}

bool source_may_have_pages(const source_facts *facts)
{
    return !facts->is_repeat && (facts->content > CONTENT_OTHER || facts->format_1_input);
}

static ocrprep_status link_split(source_table *table, const source_facts *facts, const char *place,
                                 ocrprep_error *error)
{
    uint64_t hash = facts->split_hash;
    TRY(link_once(table, number_key(LINK_DOCUMENT, facts->document), hash, error));
    TRY(link_once(table, number_key(LINK_NAME_HASH, facts->name_hash), hash, error));
    if (*place && !facts->shows)
        TRY(link_once(table, folder_key(place), hash, error));
    if (table->split_hashes.count == MOST_COUNTED_DOCUMENTS || key_map_get(&table->has_split_hash, hash))
        return OCRPREP_OK;
    uint64_t *counted = LIST_ADD(&table->split_hashes);
    if (!counted)
        return FAIL_MEMORY(error);
    *counted = hash;
    return key_map_put(&table->has_split_hash, hash, true, error);
}

static ocrprep_status link_source(source_table *table, const known_source *source, const char *place, const char *path,
                                  ocrprep_error *error)
{
    const source_facts *facts = &source->facts;
    uint64_t key = source_name_key(&facts->name);
    if (source->place_key && !facts->is_repeat)
        TRY(disk_table_put(&table->links, source->place_key, &key, error));
    if (!source_may_have_pages(facts))
        return OCRPREP_OK;
    if (facts->shows)
        TRY(disk_table_put(&table->links, number_key(LINK_PAGE_SHOWN, facts->shows), &key, error));
    if (facts->split_hash)
        TRY(link_split(table, facts, place, error));
    if (source->is_taken) /* no other input of this run can be it */
        return OCRPREP_OK;
    TRY(add_to_chain(table, chain_key(facts->content, path_name(path)), key, error));
    TRY(add_to_chain(table, chain_key(facts->content, NULL), key, error));
    return disk_table_put(&table->links, number_key(LINK_SIZE, (uint64_t)facts->size), &(uint64_t){1}, error);
}

ocrprep_status source_table_load(source_table *table, const journal_entry *entry, int journal, int64_t at,
                                 ocrprep_error *error)
{
    const char *place, *path;
    known_source before, source = {.line_at = at, .journal = journal};
    if (!parse_entry(entry, &source.facts, &place, &path))
        return OCRPREP_OK;
    TRY(source_by_key(table, source_name_key(&source.facts.name), &before, error));
    source.place_key = *place ? place_key(place) : 0;
    source.is_listed = source.is_taken = table->is_running;
    table->earlier_count +=
        !table->is_running && source_may_have_pages(&source.facts) && !source_may_have_pages(&before.facts);
    TRY(source_table_mark(table, &source, error));
    return link_source(table, &source, place, path, error);
}

ocrprep_status source_table_mark(source_table *table, const known_source *source, ocrprep_error *error)
{
    return disk_table_put(&table->sources, source_name_key(&source->facts.name), source, error);
}

ocrprep_status source_table_paths(source_table *table, const known_source *source, const char **place,
                                  const char **path, ocrprep_error *error)
{
    journal_entry entry;
    TRY(journal_read_at(&table->reader, source->journal, source->line_at, &entry, error));
    if (!parse_entry(&entry, &(source_facts){0}, place, path))
        return FAIL(error, OCRPREP_BAD_DATA, "a journal in %s has changed meanwhile", table->reader.journals);
    return OCRPREP_OK;
}

ocrprep_status source_by_key(const source_table *table, uint64_t key, known_source *found, ocrprep_error *error)
{
    *found = (known_source){0};
    return key ? disk_table_get(&table->sources, key, found, error) : OCRPREP_OK;
}

static ocrprep_status follow(const source_table *table, uint64_t link, known_source *found, ocrprep_error *error)
{
    uint64_t key;
    TRY(disk_table_get(&table->links, link, &key, error));
    return source_by_key(table, key, found, error);
}

/* Links are never removed, so each of these checks that the source still is what the link says. */

ocrprep_status source_by_place(const source_table *table, const char *place, known_source *found, ocrprep_error *error)
{
    TRY(follow(table, place_key(place), found, error));
    if (found->place_key != place_key(place))
        *found = (known_source){0};
    return OCRPREP_OK;
}

ocrprep_status source_by_page_shown(const source_table *table, uint64_t shows, known_source *found,
                                    ocrprep_error *error)
{
    TRY(follow(table, number_key(LINK_PAGE_SHOWN, shows), found, error));
    if (found->facts.shows != shows)
        *found = (known_source){0};
    return OCRPREP_OK;
}

ocrprep_status source_is_displaced(const source_table *table, const known_source *source, bool *displaced,
                                   ocrprep_error *error)
{
    known_source holder = {0};
    if (source->place_key && !source->facts.is_repeat)
        TRY(follow(table, source->place_key, &holder, error));
    *displaced = holder.place_key && holder.place_key == source->place_key &&
                 holder.facts.content == source->facts.content &&
                 strcmp(holder.facts.name.text, source->facts.name.text) != 0;
    return OCRPREP_OK;
}

ocrprep_status source_table_has_size(const source_table *table, int64_t size, bool *has, ocrprep_error *error)
{
    uint64_t value;
    TRY(disk_table_get(&table->links, number_key(LINK_SIZE, (uint64_t)size), &value, error));
    *has = value != 0;
    return OCRPREP_OK;
}

ocrprep_status source_by_content(source_table *table, uint64_t content, const char *file_name, int skip,
                                 known_source *found, ocrprep_error *error)
{
    uint64_t chain = chain_key(content, file_name), length, spent;
    TRY(disk_table_get(&table->links, chain, &length, error));
    TRY(disk_table_get(&table->links, number_key(LINK_SPENT, chain), &spent, error));
    for (uint64_t index = spent; index < length; index++) {
        TRY(follow(table, member_key(chain, index), found, error));
        bool is_free = found->facts.content == content && !found->is_listed && !found->is_taken;
        if (is_free && skip-- == 0)
            return OCRPREP_OK;
        if (!is_free && index == spent)
            TRY(disk_table_put(&table->links, number_key(LINK_SPENT, chain), &(uint64_t){++spent}, error));
    }
    *found = (known_source){0};
    return OCRPREP_OK;
}

ocrprep_status split_hash_of_document(const source_table *table, uint64_t document, uint64_t *hash,
                                      ocrprep_error *error)
{
    return disk_table_get(&table->links, number_key(LINK_DOCUMENT, document), hash, error);
}

ocrprep_status split_hash_of_name(const source_table *table, uint64_t name_hash, uint64_t *hash, ocrprep_error *error)
{
    return disk_table_get(&table->links, number_key(LINK_NAME_HASH, name_hash), hash, error);
}

ocrprep_status split_hash_of_folder(const source_table *table, const char *place, uint64_t *hash, ocrprep_error *error)
{
    return disk_table_get(&table->links, folder_key(place), hash, error);
}
