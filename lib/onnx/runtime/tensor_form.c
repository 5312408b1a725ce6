#include "onnx/runtime/tensor_form.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

tensor_form form_of_tensor(const ocrprep_tensor *tensor)
{
    tensor_form form = {tensor->type, tensor->rank};
    memcpy(form.shape, tensor->shape, sizeof form.shape);
    return form;
}

const char *form_text(const tensor_form *form, char text[FORM_TEXT_SIZE])
{
    const char *type = ocrprep_type_name(form->type);
    int at = snprintf(text, FORM_TEXT_SIZE, "%s [", type ? type : "another type");
    for (int i = 0; i < form->rank; i++) {
        at += snprintf(text + at, FORM_TEXT_SIZE - at, "%s", i > 0 ? ", " : "");
        at += form->shape[i] < 0 ? snprintf(text + at, FORM_TEXT_SIZE - at, "?")
                                 : snprintf(text + at, FORM_TEXT_SIZE - at, "%" PRId64, form->shape[i]);
    }
    snprintf(text + at, FORM_TEXT_SIZE - at, "]");
    return text;
}

bool form_admits(const tensor_form *form, const ocrprep_tensor *tensor)
{
    bool fits = form->type == tensor->type && form->rank == tensor->rank;
    for (int i = 0; fits && i < form->rank; i++)
        fits = form->shape[i] < 0 || form->shape[i] == tensor->shape[i];
    return fits;
}
