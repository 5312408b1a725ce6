/* Pages for people to correct: review_pick.c chooses them, and review.c writes them for an editor. */
#ifndef BATCH_REVIEW_H
#define BATCH_REVIEW_H

#include "batch/batch.h"
#include "dataset/sources/origins.h"

typedef struct picked_page {
    label_item *item;
    page_origin shown; /* the page itself, or the one that it is a review image of */
    bool is_page_image;
    double confidence; /* the same for all where the choice is random */
    uint64_t lot;
    size_t place; /* among the results */
} picked_page;

typedef struct picked_pages {
    picked_page *items;
    size_t count, capacity;
} picked_pages;

/* Reads the results and keeps the chosen pages, in their order. Memory is that of the chosen. */
ocrprep_status review_pick(ocrprep_batch *batch, label_reader *results, const ocrprep_review_options *options,
                           picked_pages *picked, ocrprep_error *error);
void picked_pages_free(picked_pages *picked);

#endif
