#include "ocrprep/argminmax.h"

#include "core/error.h"
#include "pipeline/arg_extreme.h"

static ocrprep_status find_by_flags(const ocrprep_tensor *values, bool greatest, int axis, unsigned flags,
                                    ocrprep_tensor **indexes, ocrprep_error *error)
{
    *indexes = NULL;
    TRY(check_flags(flags, OCRPREP_ARG_FLATTEN | OCRPREP_ARG_KEEPDIMS | OCRPREP_ARG_INT32, error));
    arg_extreme_rule rule = {greatest, axis, flags & OCRPREP_ARG_FLATTEN, flags & OCRPREP_ARG_KEEPDIMS,
                             flags & OCRPREP_ARG_INT32 ? OCRPREP_INT32 : OCRPREP_INT64};
    return arg_extreme(values, rule, indexes, error);
}

ocrprep_status ocrprep_argmin(const ocrprep_tensor *values, int axis, unsigned flags, ocrprep_tensor **indexes,
                              ocrprep_error *error)
{
    return find_by_flags(values, false, axis, flags, indexes, error);
}

ocrprep_status ocrprep_argmax(const ocrprep_tensor *values, int axis, unsigned flags, ocrprep_tensor **indexes,
                              ocrprep_error *error)
{
    return find_by_flags(values, true, axis, flags, indexes, error);
}
