/* A page may be in several review folders, and a run over them all must take it once. Labels that someone has confirmed
 * win over proposals, and then the label file that was saved last. */
#ifndef BATCH_INPUTS_REVIEWED_PAGES_H
#define BATCH_INPUTS_REVIEWED_PAGES_H

#include "batch/inputs/input.h"
#include "dataset/folder/output.h"

/* Start with {0}. */
typedef struct reviewed_pages {
    struct page_version *items; /* the best so far of each page */
    size_t count, capacity;
    key_map places; /* a page's key, to 1 + its index */
} reviewed_pages;

/* An input_visitor, whose context is the pages. It has to see every input before any is chosen. */
ocrprep_status reviewed_pages_note(void *context, input *source, ocrprep_error *error);
/* Passes the input over if another image of its page has better labels. */
ocrprep_status reviewed_pages_choose(const reviewed_pages *pages, input *source, ocrprep_error *error);
/* Likewise from one run to the next: makes the folder's page count as done if people labelled it, and the input is only
 * a proposal for it. */
ocrprep_status reviewed_page_keep_confirmed(output_folder *folder, input *source, ocrprep_error *error);
void reviewed_pages_free(reviewed_pages *pages);

#endif
