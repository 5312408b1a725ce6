/* The insides of the public reader. */
#ifndef LABELS_PUBLIC_READER_H
#define LABELS_PUBLIC_READER_H

#include "labels/images/name_index.h"
#include "labels/reader.h"
#include "ocrprep/labels.h"

struct ocrprep_labels {
    char *path;
    ocrprep_settings *settings;
    label_reader *reader;
    label_item *latest; /* its page has been handed out */
    size_t faults;
};

/* All of a reader's pages, found by the names of their images. Start with {0}. */
typedef struct page_set {
    ocrprep_page **items;
    size_t count, capacity;
    name_index names;
    size_t unnamed;                    /* pages whose labels name no image */
    const ocrprep_page *first_failure; /* where labels could not be read; or NULL */
} page_set;

ocrprep_status page_set_read(page_set *pages, ocrprep_labels *labels, ocrprep_error *error);
void page_set_free(page_set *pages);
/* The name under which to look for the page that `labels` gave last. */
file_name labels_latest_name(const ocrprep_labels *labels, const ocrprep_page *page);

#endif
