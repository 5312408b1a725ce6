/* Compares the texts of a page's results with those of its labels, however each side has cut them into regions. */
#ifndef LABELS_SCORING_ERROR_RATES_H
#define LABELS_SCORING_ERROR_RATES_H

#include "core/page.h"
#include "ocrprep/labels.h"

/* Whether a label marks a place that does not count. */
bool label_is_ignored(const ocrprep_region *label);

/* Fills in the fields about texts, for a score that has its labelled page. */
ocrprep_status score_texts(ocrprep_page_score *score, ocrprep_error *error);

#endif
