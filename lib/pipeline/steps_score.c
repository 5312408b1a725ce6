/* Steps from a detector's scores to a mask. */
#include "pipeline/step.h"

static ocrprep_status lower_sigmoid(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    return plan_sigmoid(work, error);
}

static ocrprep_status lower_threshold(const step_values *v, plan *work, ocrprep_error *error)
{
    return plan_threshold(work, (float)v->level, error);
}

static ocrprep_status lower_dilate(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    return plan_dilate(work, error);
}

const step_kind score_steps[] = {
    {"sigmoid", NULL, lower_sigmoid},
    {"threshold", NULL, lower_threshold, PARAMETERS({FIELD(level), PARAMETER_REAL, REQUIRED, -1e9, 1e9})},
    {"dilate", NULL, lower_dilate},
    {0},
};
