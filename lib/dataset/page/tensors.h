/* --tensors: each page's crops as batches for a recogniser, in tensors/, and an index of their rows. */
#ifndef DATASET_PAGE_TENSORS_H
#define DATASET_PAGE_TENSORS_H

#include "dataset/layouts/layout.h"
#include "ocrprep/stages.h"

#define TENSOR_INDEX_FILE "tensors/index.jsonl"

/* Adds a file for each batch. A batch holds lines of one page, so it does not depend on how pages are shared out. */
ocrprep_status tensors_add(const ocrprep_engine *engine, page_output *output, ocrprep_error *error);

/* Writes tensors/index.jsonl, if the settings ask for tensors. */
extern const indexer tensor_index;

#endif
