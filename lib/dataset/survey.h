/* What the last pass learns of a data set as a whole. */
#ifndef DATASET_SURVEY_H
#define DATASET_SURVEY_H

#include "dataset/layout.h"

/* Writes dict.txt, and tells the user each split's size, and what was changed, set apart or would be lost. */
extern const gatherer dataset_survey;

#endif
