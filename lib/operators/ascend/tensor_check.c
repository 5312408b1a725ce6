#include "operators/ascend/tensor_check.h"

#include "core/buffer.h"

static void describe(buffer *out, ocrprep_type type, int rank, const int64_t *shape)
{
    buffer_printf(out, "%s [", ocrprep_type_name(type));
    for (int i = 0; i < rank; i++) {
        buffer_add_text(out, i > 0 ? ", " : "");
        if (shape[i] == ANY_SIDE)
            buffer_add_text(out, "any");
        else
            buffer_printf(out, "%lld", (long long)shape[i]);
    }
    buffer_add_char(out, ']');
}

ocrprep_status tensor_expect(const ocrprep_tensor *tensor, const char *name, ocrprep_type type, int rank,
                             const int64_t *shape, ocrprep_error *error)
{
    if (!tensor)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is missing", name);
    bool fits = tensor->type == type && tensor->rank == rank;
    for (int i = 0; i < rank && fits; i++)
        fits = shape[i] == ANY_SIDE || shape[i] == tensor->shape[i];
    if (fits)
        return OCRPREP_OK;
    buffer message = {0};
    describe(&message, tensor->type, tensor->rank, tensor->shape);
    buffer_add_text(&message, "; it must be ");
    describe(&message, type, rank, shape);
    error_set(error, OCRPREP_BAD_ARGUMENT, "%s is %s", name, buffer_text(&message));
    buffer_free(&message);
    return OCRPREP_BAD_ARGUMENT;
}
