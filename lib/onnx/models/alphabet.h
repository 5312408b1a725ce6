/* What each of a recogniser's classes stands for. */
#ifndef ONNX_MODELS_ALPHABET_H
#define ONNX_MODELS_ALPHABET_H

#include "onnx/runtime/model.h"

/* Fills `classes`, which starts empty, with `count` texts; the blank's is empty. The dictionary comes from `file`, or
 * if that is NULL from the model's metadata or its inference.yml. One of the wrong length is refused. */
ocrprep_status alphabet_read(const onnx_model *model, const char *file, size_t count, bool blank_last,
                             text_list *classes, ocrprep_error *error);

#endif
