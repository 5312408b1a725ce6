/* What a folder's journals add up to: the state of each page, and the order of the inputs. One thread at a time. */
#ifndef DATASET_FOLDER_LEDGER_H
#define DATASET_FOLDER_LEDGER_H

#include <jansson.h>

#include "core/page.h"
#include "dataset/sources/source_table.h"
#include "store/disk_table.h"
#include "store/journal.h"

typedef struct ledger_page {
    entry_kind state; /* ENTRY_DROP to ENTRY_CRASHED */
    int journal;
    int64_t files_at, record_at; /* where its lines start; 0 for none */
    uint64_t stamp;
    int count;
    bool retried; /* the state is ENTRY_TRY, and the run before did not get past the page either */
} ledger_page;

/* Runs that were given the same list of inputs, as the shards of one job are, have one order between them. */
typedef struct ledger_list {
    bool ended;
    uint64_t hash;
    int length;
} ledger_list;

typedef struct ledger {
    disk_table pages, inputs, positions;
    struct {
        ledger_list *items;
        size_t count, capacity;
    } lists;
    int latest_list;
    source_table sources;
    char *working_folder; /* of the latest run, as seen from the output folder; NULL if no journal says */
    int summary;          /* the number of the journal that the last complete pass left, or -1 */
    key_map owners;       /* see ENTRY_OWNER: 1 + the split */
    bool has_results;     /* some page is done */
    journal_reader reader;
} ledger;

/* Reads the listed journals. `journals` must outlive the ledger, which is to be freed also after a failure. */
ocrprep_status ledger_load(ledger *known, const char *journals, const journal_list *list, ocrprep_error *error);
void ledger_free(ledger *known);

/* The highest page number of which the ledger has heard, or 0. */
ocrprep_status ledger_last_page(const ledger *known, uint64_t key, int *number, ocrprep_error *error);
ocrprep_status ledger_find(const ledger *known, uint64_t key, int number, ledger_page *page, ocrprep_error *error);
/* The input's source, which does not exist if no journal describes it. */
ocrprep_status ledger_source(const ledger *known, uint64_t key, known_source *source, ocrprep_error *error);
ocrprep_status ledger_put(ledger *known, uint64_t key, int number, const ledger_page *page, ocrprep_error *error);
ocrprep_status ledger_drop(ledger *known, uint64_t key, int number, ocrprep_error *error);
/* The text of the line at page->files_at or page->record_at, which is empty for 0, valid until the next call. */
ocrprep_status ledger_text(ledger *known, const ledger_page *page, int64_t at, const char **text, ocrprep_error *error);
/* The record and notes of a page that has a `record_at`. *notes may come back NULL. */
ocrprep_status ledger_record(ledger *known, const ledger_page *stored, ocrprep_page **page, json_t **notes,
                             ocrprep_error *error);
/* The text of the line that ledger_record() reads. `notes` may be NULL. */
void ledger_format_record(buffer *out, const ocrprep_page *page, const json_t *notes);

typedef ocrprep_status ledger_visitor(void *context, uint64_t key, int number, const ledger_page *page,
                                      ocrprep_error *error);
/* Visits the pages in the manifest's order: an input stands where the latest list that has it put it. Left out are
 * dropped pages, and the failures of files that never existed and are no longer asked for. */
ocrprep_status ledger_walk(ledger *known, ledger_visitor *visit, void *context, ocrprep_error *error);

#endif
