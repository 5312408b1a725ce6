/* review --for lines: one HTML file in which a person corrects the texts of a run's least sure crops. */
#ifndef BATCH_REVIEW_LINES_H
#define BATCH_REVIEW_LINES_H

#include "batch/batch.h"

#define REVIEW_OF_LINES "lines"

/* `results` is an output folder, and `options->pages` counts lines. The setting "output" names the file, if it ends in
 * .html, or else a folder for it. */
ocrprep_status review_lines(ocrprep_batch *batch, const char *results, const ocrprep_review_options *options,
                            ocrprep_error *error);

#endif
