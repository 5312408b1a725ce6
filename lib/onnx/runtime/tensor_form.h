#ifndef ONNX_RUNTIME_TENSOR_FORM_H
#define ONNX_RUNTIME_TENSOR_FORM_H

#include "core/image.h"

/* A tensor's type and shape. A side that the model leaves open is -1; the rank is 0 if it does not say. */
typedef struct tensor_form {
    ocrprep_type type;
    int rank;
    int64_t shape[OCRPREP_MAX_RANK];
} tensor_form;

#define FORM_TEXT_SIZE 200
tensor_form form_of_tensor(const ocrprep_tensor *tensor);
/* Such as "float32 [?, 3, 48, ?]". Returns `text`. */
const char *form_text(const tensor_form *form, char text[FORM_TEXT_SIZE]);
bool form_admits(const tensor_form *form, const ocrprep_tensor *tensor);

#endif
