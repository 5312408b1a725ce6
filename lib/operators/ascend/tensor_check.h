/* Checking a caller's tensors. */
#ifndef OPERATORS_ASCEND_TENSOR_CHECK_H
#define OPERATORS_ASCEND_TENSOR_CHECK_H

#include "core/image.h"

#define ANY_SIDE (-1)

/* The tensor must exist and have this type and shape. If not, the message names it, what it is and what it must be. */
ocrprep_status tensor_expect(const ocrprep_tensor *tensor, const char *name, ocrprep_type type, int rank,
                             const int64_t *shape, ocrprep_error *error);

#endif
