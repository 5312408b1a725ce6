/* The files that an output folder was made from, as its journals describe them. A source keeps the name and the split
 * that it was first given. It is found again by its place or, once it has moved, by its content: batch/identity.c
 * decides which source an input is. The table lies in scratch files. One thread at a time. */
#ifndef DATASET_SOURCES_SOURCE_TABLE_H
#define DATASET_SOURCES_SOURCE_TABLE_H

#include "core/key_map.h"
#include "dataset/sources/names.h"
#include "store/disk_table.h"
#include "store/journal.h"

/* What a journal's line says of a source, besides its place and path. */
typedef struct source_facts {
    source_name name; /* empty if there is no such source */
    uint64_t content; /* see store/content.h */
    int64_t size;
    uint64_t split_hash;     /* decides its split (see dataset/splits/splits.h); 0 without --split */
    uint64_t name_hash;      /* the split hash that the name of its file or folder gives */
    uint64_t document;       /* the key of its own name or, for the image of a page, that of its document's */
    uint64_t shows;          /* for the image of a page, a hash that stands for that page; or 0 */
    uint64_t format_1_input; /* for a source of format 1 that has pages and no place yet, the key of an input of it */
    bool is_repeat;          /* further labels for a page of another source, which has the place */
} source_facts;

typedef struct known_source {
    source_facts facts;
    uint64_t place_key; /* 0 if the place is not known */
    int64_t line_at;
    int journal;
    bool is_listed; /* it is among this run's inputs */
    bool is_taken;  /* one of them has been found to be it */
} known_source;

/* So many different split hashes make a collection too large for a split to be empty by chance. */
#define MOST_COUNTED_DOCUMENTS 4096

typedef struct source_table {
    disk_table sources; /* by the keys of their names */
    disk_table links;   /* from places, contents, documents and so on */
    journal_reader reader;
    bool is_running; /* set once the earlier journals are loaded: a line that comes now is about an input of this run */
    size_t earlier_count; /* of the sources in those journals that may have pages */
    key_map has_split_hash;
    struct {
        uint64_t *items;
        size_t count, capacity;
    } split_hashes; /* the first MOST_COUNTED_DOCUMENTS */
} source_table;

void source_table_init(source_table *table, const char *journals);
void source_table_free(source_table *table);

/* The journal's line for a source. `place` is as seen from the output folder, and `path` as the user gave it. The
 * entry's text lies in `text`. */
ocrprep_status source_entry(const source_facts *facts, const char *place, const char *path, buffer *text,
                            journal_entry *entry, ocrprep_error *error);
/* Takes in such a line, which starts at offset `at`. It changes the entry's text. */
ocrprep_status source_table_load(source_table *table, const journal_entry *entry, int journal, int64_t at,
                                 ocrprep_error *error);
/* Stores a change to `is_listed` or `is_taken`. */
ocrprep_status source_table_mark(source_table *table, const known_source *source, ocrprep_error *error);
/* The place and path of a source, valid until the next call. The place is empty if it is not known. */
ocrprep_status source_table_paths(source_table *table, const known_source *source, const char **place,
                                  const char **path, ocrprep_error *error);

static inline bool source_exists(const known_source *source)
{
    return source->facts.name.text[0] != '\0';
}

bool source_may_have_pages(const source_facts *facts);

ocrprep_status source_by_key(const source_table *table, uint64_t key, known_source *found, ocrprep_error *error);
ocrprep_status source_by_place(const source_table *table, const char *place, known_source *found, ocrprep_error *error);
ocrprep_status source_by_page_shown(const source_table *table, uint64_t shows, known_source *found,
                                    ocrprep_error *error);
/* Whether another source has taken this one's place, as when shards spelt one file's path in two ways. */
ocrprep_status source_is_displaced(const source_table *table, const known_source *source, bool *displaced,
                                   ocrprep_error *error);

/* Whether some source has this size, without which no file need be hashed to know that it is new. */
ocrprep_status source_table_has_size(const source_table *table, int64_t size, bool *has, ocrprep_error *error);
/* A source that has this content and is neither listed nor taken: the one after the first `skip` of those. With a
 * `file_name`, only one whose file had that name. Sources with no place have CONTENT_UNKNOWN. */
ocrprep_status source_by_content(source_table *table, uint64_t content, const char *file_name, int skip,
                                 known_source *found, ocrprep_error *error);

/* These give the split hash of the first source that had this `document`, `name_hash` or folder; 0 if none has. */
ocrprep_status split_hash_of_document(const source_table *table, uint64_t document, uint64_t *hash,
                                      ocrprep_error *error);
ocrprep_status split_hash_of_name(const source_table *table, uint64_t name_hash, uint64_t *hash, ocrprep_error *error);
ocrprep_status split_hash_of_folder(const source_table *table, const char *place, uint64_t *hash, ocrprep_error *error);

#endif
