/* With --split, nothing is in two splits. Documents are divided before their pages are seen, so two of them can turn
 * out to share a page or a crop, or to be copies of one file. The last pass keeps each such thing in one split, and
 * leaves it out of the others. That is the split which had it before this run or, failing that, the first to have it.
 */
#ifndef DATASET_SPLITS_LEAKS_H
#define DATASET_SPLITS_LEAKS_H

#include <jansson.h>

#include "core/page.h"
#include "dataset/layouts/index_files.h"
#include "dataset/sources/source_table.h"

/* Pages of format 1 have this note. They were divided without this rule, and stay where they are. */
#define FORMAT_1_NOTE "format_1"

/* The last pass gives a page this note if it leaves it out. */
#define LEFT_OUT_NOTE "left_out"

typedef struct leak_guard {
    index_files *pass;
    disk_table uses;
    const key_map *owners; /* as earlier passes settled them: see ENTRY_OWNER */
    size_t pages, crops, left_in;
} leak_guard;

/* A page as the last pass has it. */
typedef struct guarded_page {
    ocrprep_page *record;
    json_t *notes;
    const source_facts *source;
} guarded_page;

void leak_guard_init(leak_guard *guard, index_files *pass, const char *scratch, const key_map *owners);
/* First, for every page. `is_published` if the last complete pass had it. */
ocrprep_status leak_guard_count(leak_guard *guard, const guarded_page *page, bool is_published, ocrprep_error *error);
/* Then for every page again. It changes the record and the notes, hides files, and adds lines for the journal. */
ocrprep_status leak_guard_apply(leak_guard *guard, const guarded_page *page, buffer *journal, ocrprep_error *error);
/* Tells the user what was left out. */
ocrprep_status leak_guard_report(const leak_guard *guard, ocrprep_error *error);
void leak_guard_free(leak_guard *guard);

#endif
