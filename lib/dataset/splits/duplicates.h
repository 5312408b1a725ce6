/* --dedupe. Only the last pass sees all pages, so it decides, in the manifest's order. */
#ifndef DATASET_SPLITS_DUPLICATES_H
#define DATASET_SPLITS_DUPLICATES_H

#include "dataset/layouts/layout.h"

/* Notes what the last pass needs to know of the regions' `pixels`. */
ocrprep_status duplicates_note(page_output *output, ocrprep_error *error);

/* Marks repeats as skipped, and sets their files aside. It must come before the indexers that list samples. */
extern const indexer duplicate_remover;

#endif
