/* ArgMin and ArgMax. */
#ifndef PIPELINE_ARG_EXTREME_H
#define PIPELINE_ARG_EXTREME_H

#include "ocrprep/argminmax.h"

typedef struct arg_extreme_rule {
    bool greatest;
    int axis;
    bool flatten, keepdims;
    ocrprep_type index_type; /* int32 or int64 */
} arg_extreme_rule;

/* Checks the axis against the input's rank, and makes it count from the front. */
ocrprep_status arg_extreme_resolve(arg_extreme_rule *rule, int rank, ocrprep_error *error);
/* For a resolved rule: the result's rank and, for each of its axes, the input's axis, or -1 for one of length 1. */
int arg_extreme_axes(const arg_extreme_rule *rule, int rank, int sources[OCRPREP_MAX_RANK]);

ocrprep_status arg_extreme(const ocrprep_tensor *values, arg_extreme_rule rule, ocrprep_tensor **indexes,
                           ocrprep_error *error);

/* The same choice among `count` adjacent floats, of which there is at least one. */
size_t argmax_floats(const float *values, size_t count);

#endif
