/* Two changes to a detector's graph, at the places where PP-OCR's hold the most memory. Only rounding differs.
 *
 *     conv(concat(a, b)) becomes conv(a) + conv(b), which needs no joined copy.
 *     x + x * gate becomes x * (1 + gate), where the gate is one number for each channel. */
#ifndef MODELS_ONNX_SLIM_H
#define MODELS_ONNX_SLIM_H

#include "core/buffer.h"

/* Writes the changed model to `slim`. It stays empty if there is nothing to change, or the file is no plain model. */
ocrprep_status onnx_slim(const char *path, buffer *slim, ocrprep_error *error);

#endif
