/* ArgMin and ArgMax. */
#include <ocrprep/argminmax.h>

#include "op/op.h"

typedef ocrprep_status search_function(const ocrprep_tensor *values, int axis, unsigned flags, ocrprep_tensor **indexes,
                                       ocrprep_error *error);

static void run_search(op_call *call, search_function *search)
{
    const ocrprep_tensor *values = op_tensor(call, "x");
    int axis[OCRPREP_MAX_RANK] = {0}; /* of a tensor, the first element counts */
    unsigned flags = op_switch(call, "flatten") ? OCRPREP_ARG_FLATTEN : 0;
    if (op_has(call, "axis"))
        op_integers(call, "axis", 1, OCRPREP_MAX_RANK, axis);
    else
        flags = OCRPREP_ARG_FLATTEN;
    if (op_switch(call, "keepdims"))
        flags |= OCRPREP_ARG_KEEPDIMS;
    if (op_choice(call, "dtype", (const char *const[]){"int64", "int32", NULL}) == 1)
        flags |= OCRPREP_ARG_INT32;
    ocrprep_tensor *indexes = NULL;
    if (op_ready(call))
        op_check(call, search(values, axis[0], flags, &indexes, op_error(call)));
    op_output(call, "out", indexes);
}

static void run_argmin(op_call *call)
{
    run_search(call, ocrprep_argmin);
}

static void run_argmax(op_call *call)
{
    run_search(call, ocrprep_argmax);
}

static const op_parameter parameters[] = {
    {"x", NULL, "a tensor of any type"},
    {"axis", OP_OPTIONAL, "the axis to search, from the end if negative; without it, the whole tensor"},
    {"flatten", "false", "search the whole tensor, and give a row-major index"},
    {"keepdims", "false", "leave the axis in the result, with length 1"},
    {"dtype", "int64", "the type of the indexes: int64 or int32"},
    {NULL},
};

const op_spec argmin_op = {"ArgMin", "where the least value along an axis is", parameters, "out", run_argmin};
const op_spec argmax_op = {"ArgMax", "where the greatest value along an axis is", parameters, "out", run_argmax};
