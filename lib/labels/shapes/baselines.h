/* Finds the line that a region's writing stands on, for the formats that have baselines. */
#ifndef LABELS_SHAPES_BASELINES_H
#define LABELS_SHAPES_BASELINES_H

#include "core/page.h"

/* Whether the region lacks a baseline that could be measured: its writing runs straight from its first corner. */
bool baseline_is_missing(const ocrprep_region *region);
/* Gives a straight baseline to each such region that has ink. */
ocrprep_status baselines_measure(ocrprep_view image, ocrprep_page *page, ocrprep_error *error);

#endif
