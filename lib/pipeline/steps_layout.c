/* Steps that change a tensor's axes. */
#include "pipeline/step.h"

enum { INDEX_INT64, INDEX_INT32 };

static ocrprep_status lower_hwc_to_chw(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    return plan_permute(work, error);
}

static ocrprep_status lower_batch_axis(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    return plan_batch(work, error);
}

static ocrprep_status search(const step_values *v, bool greatest, plan *work, ocrprep_error *error)
{
    arg_extreme_rule rule = {greatest, v->axis, v->flatten || v->axis == UNSET_INTEGER, v->keepdims,
                             v->dtype == INDEX_INT32 ? OCRPREP_INT32 : OCRPREP_INT64};
    return plan_arg_extreme(work, rule, v->narrow, error);
}

static ocrprep_status lower_argmin(const step_values *v, plan *work, ocrprep_error *error)
{
    return search(v, false, work, error);
}

static ocrprep_status lower_argmax(const step_values *v, plan *work, ocrprep_error *error)
{
    return search(v, true, work, error);
}

static const parameter search_parameters[] = {
    {FIELD(axis), PARAMETER_INTEGER, UNSET, -OCRPREP_MAX_RANK, OCRPREP_MAX_RANK - 1},
    SWITCH(flatten, "false"),
    SWITCH(keepdims, "false"),
    {FIELD(dtype), PARAMETER_CHOICE, "int64", CHOICES("int64", "int32")},
    SWITCH(narrow, "false"),
    {0},
};

const step_kind layout_steps[] = {
    {"hwc_to_chw", "HWC2CHW", lower_hwc_to_chw, ROLE_PERMUTE},
    {"batch_axis", NULL, lower_batch_axis, .takes = TAKES_ANY_LAYOUT},
    {"argmin", NULL, lower_argmin, ROLE_OTHER, search_parameters, TAKES_ANY_TENSOR},
    {"argmax", NULL, lower_argmax, ROLE_OTHER, search_parameters, TAKES_ANY_TENSOR},
    {0},
};
