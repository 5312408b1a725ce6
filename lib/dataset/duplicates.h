/* --dedupe. Only the last pass sees all pages, so it decides, in the manifest's order. */
#ifndef DATASET_DUPLICATES_H
#define DATASET_DUPLICATES_H

#include "dataset/layout.h"

/* Notes what the last pass needs to know of the regions' `pixels`. */
ocrprep_status duplicates_note(page_output *output, ocrprep_error *error);

/* Marks repeats as skipped, and sets their files aside. It must come before the gatherers that list samples. */
extern const gatherer duplicate_remover;

#endif
