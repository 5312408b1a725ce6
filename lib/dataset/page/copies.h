/* --copies: further crops of a region, with random margins, as a detector's boxes will vary. */
#ifndef DATASET_PAGE_COPIES_H
#define DATASET_PAGE_COPIES_H

#include "dataset/page/page_output.h"
#include "ocrprep/stages.h"

/* Cuts and names the copies of each sample of a training page. The regions must have their `crop`. */
ocrprep_status copies_add(const ocrprep_engine *engine, page_output *output, ocrprep_error *error);

#endif
