/* Which of a page's regions go into a data set. Each is judged alone; duplicates.h compares them. */
#ifndef DATASET_PAGE_FILTERS_H
#define DATASET_PAGE_FILTERS_H

#include "dataset/page/characters.h"
#include "dataset/page/page_output.h"

/* How many of the page's texts normalisation changed. */
#define NORMALIZED_NOTE "normalized"

ocrprep_status filters_check(const dataset_settings *settings, ocrprep_error *error);
/* Normalises the texts, and gives a `skipped` reason to each region that fails a filter. `dictionary` may be NULL. The
 * regions need their `pixels` if there is a limit on sharpness. */
ocrprep_status filters_apply(page_output *output, const character_set *dictionary, ocrprep_error *error);
/* True for the reasons that filters give, a recogniser's too: such a region is still text, unlike one that a detector
 * rejected. */
bool filter_gave(const char *reason);

#endif
