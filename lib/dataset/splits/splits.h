/* --split: which part of a data set a page belongs to. */
#ifndef DATASET_SPLITS_SPLITS_H
#define DATASET_SPLITS_SPLITS_H

#include "dataset/page/page_output.h"

extern const char *const split_names[SPLIT_COUNT];

/* Sets the page's `split`. Without --split, one that the labels brought stays. */
ocrprep_status split_assign(const page_output *output, ocrprep_error *error);
/* A page that has none is for training. */
split_part split_of(const ocrprep_page *page);

#endif
