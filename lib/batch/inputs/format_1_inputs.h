/* Recognising the inputs of a folder of format 1, which kept neither their places nor their contents. */
#ifndef BATCH_INPUTS_FORMAT_1_INPUTS_H
#define BATCH_INPUTS_FORMAT_1_INPUTS_H

#include "batch/inputs/stamp.h"
#include "ocrprep/stages.h"

/* Whether `source` is the file that the input `id.key` was: it has that one's size and time, or a run that was stopped
 * has already given its pages `id.stamp`, or else its page gives the crops that were stored. */
ocrprep_status format_1_input_matches(output_folder *folder, const ocrprep_engine *engine, const stamp_basis *stamps,
                                      const input *source, input_id id, bool *matches, ocrprep_error *error);

#endif
