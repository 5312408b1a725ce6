/* --dedupe. Only the last pass sees all pages, so it decides, in the manifest's order. */
#ifndef DATASET_SPLITS_DUPLICATES_H
#define DATASET_SPLITS_DUPLICATES_H

#include "dataset/layouts/layout.h"

/* A hash for each region, and one for the page. */
#define CROP_PIXELS_NOTE "pixels"
#define PAGE_PIXELS_NOTE "page_pixels"

/* Notes those hashes, where --dedupe or --split will need them. */
ocrprep_status duplicates_note(page_output *output, ocrprep_error *error);
/* These give 0 where there is no such note. */
uint64_t noted_crop_pixels(const json_t *notes, size_t index);
uint64_t noted_page_pixels(const json_t *notes);

/* Marks a region as skipped and hides its files or, with no reason, brings back files that an earlier pass hid. */
ocrprep_status region_leave_out(index_files *pass, ocrprep_region *region, const char *reason, ocrprep_error *error);

/* Leaves out the repeats. It must come before the indexers that list samples. */
extern const indexer duplicate_remover;

#endif
