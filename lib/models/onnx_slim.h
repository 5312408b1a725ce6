/* A change to a detector's graph that saves a third of its memory.
 *
 * PP-OCR's detectors need the most where two half-size maps are joined for a convolution, since the parts and their
 * copy are held at once. That convolution is the sum of one over each part, which needs no copy. The notes on
 * inner shapes go too: given those, the runtime holds on to a large buffer until it has another use for that shape. */
#ifndef MODELS_ONNX_SLIM_H
#define MODELS_ONNX_SLIM_H

#include "core/buffer.h"

/* Writes the changed model to `slim`. It stays empty if there is nothing to change, or the file is no plain model. */
ocrprep_status onnx_slim(const char *path, buffer *slim, ocrprep_error *error);

#endif
