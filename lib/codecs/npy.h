/* NumPy's .npy format, in memory. */
#ifndef CODECS_NPY_H
#define CODECS_NPY_H

#include "core/buffer.h"
#include "ocrprep/codecs.h"

ocrprep_status npy_decode(const void *bytes, size_t size, ocrprep_tensor **tensor, ocrprep_error *error);
/* Appends to `out`. */
ocrprep_status npy_encode(const ocrprep_tensor *tensor, buffer *out, ocrprep_error *error);
/* What comes before the values, for an array that is written in parts. */
ocrprep_status npy_encode_header(ocrprep_type type, int rank, const int64_t *shape, buffer *out, ocrprep_error *error);

#endif
