/* What the last pass learns of a data set as a whole. */
#ifndef DATASET_LAYOUTS_TOTALS_H
#define DATASET_LAYOUTS_TOTALS_H

#include "dataset/layouts/layout.h"

/* Writes dict.txt, and tells the user each split's size, and what was changed, set apart or would be lost. */
extern const indexer dataset_totals;

#endif
