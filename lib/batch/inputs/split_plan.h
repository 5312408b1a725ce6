/* The split hash of each source of an output folder. A source keeps the one that it has. A new one gets that of any
 * source that it must stay with, or else the one that its name gives. Where that would leave a split of a small
 * collection empty, one new document goes there. */
#ifndef BATCH_INPUTS_SPLIT_PLAN_H
#define BATCH_INPUTS_SPLIT_PLAN_H

#include "batch/inputs/input.h"

/* Start with {settings, sources}. */
typedef struct split_plan {
    const dataset_settings *settings;
    const source_table *sources;
    double shares[SPLIT_COUNT];
    size_t documents[SPLIT_COUNT];
    key_map counted; /* the split hashes of the new documents */
    struct {
        uint64_t *items;
        size_t count, capacity;
    } movable;
    key_map moved; /* from a split hash to the one that takes its place */
} split_plan;

/* True if some split is empty so far, so that the new inputs must be counted. */
bool split_plan_begin(split_plan *plan);
/* `place` is as seen from the output folder. OCRPREP_END once there is no need to count more. */
ocrprep_status split_plan_count(split_plan *plan, const input *source, const char *place, ocrprep_error *error);
ocrprep_status split_plan_finish(split_plan *plan, ocrprep_error *error);

/* Sets the facts' `split_hash` and `name_hash`. Their `document` must be set. */
ocrprep_status split_plan_choose(const split_plan *plan, const input *source, const char *place, source_facts *facts,
                                 ocrprep_error *error);
void split_plan_free(split_plan *plan);

#endif
