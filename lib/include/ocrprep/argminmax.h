/* Where a tensor's least or greatest values are. */
#ifndef OCRPREP_ARGMINMAX_H
#define OCRPREP_ARGMINMAX_H

#include "image.h"

/* Flags, joined with |. */
enum {
    OCRPREP_ARG_FLATTEN = 1,  /* search the whole tensor, whatever `axis` is, and give a row-major index */
    OCRPREP_ARG_KEEPDIMS = 2, /* leave the axis in the result, with length 1 */
    OCRPREP_ARG_INT32 = 4,    /* give int32, not int64 */
};

/* The index of the least value along `axis`, which counts from the end if negative. Values of any type are compared
 * as they are; the first of equals wins, and so does the first NaN. A single index has shape [1], never rank 0.
 * The caller frees *indexes; on failure it is NULL. */
OCRPREP_API ocrprep_status ocrprep_argmin(const ocrprep_tensor *values, int axis, unsigned flags,
                                          ocrprep_tensor **indexes, ocrprep_error *error);
/* The same for the greatest. */
OCRPREP_API ocrprep_status ocrprep_argmax(const ocrprep_tensor *values, int axis, unsigned flags,
                                          ocrprep_tensor **indexes, ocrprep_error *error);

#endif
