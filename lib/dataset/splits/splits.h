/* --split: which part of a data set a page belongs to. Each document has a split hash, which is a place on the line
 * from 0 to 1 that the shares divide. */
#ifndef DATASET_SPLITS_SPLITS_H
#define DATASET_SPLITS_SPLITS_H

#include "dataset/page/page_output.h"

extern const char *const split_names[SPLIT_COUNT];

/* False without --split. */
bool settings_split_shares(const dataset_settings *settings, double shares[SPLIT_COUNT]);
/* The split hash that the name of a document, or of its folder, gives. It is never 0, and always 0 without --split. */
uint64_t split_hash_by_name(const dataset_settings *settings, const page_origin *document);
split_part split_of_hash(const double shares[SPLIT_COUNT], uint64_t hash);
/* A hash that falls in the middle of a split's share. */
uint64_t split_hash_within(const double shares[SPLIT_COUNT], split_part part);

/* Sets the page's `split`, by the output's `split_hash`. Without --split, one that the labels brought stays. */
ocrprep_status split_assign(const page_output *output, ocrprep_error *error);
/* A page that has none is for training. */
split_part split_of(const ocrprep_page *page);

#endif
