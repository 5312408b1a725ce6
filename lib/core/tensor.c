#include "core/image.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [OCRPREP_FLOAT32] = {"float32", 4}, [OCRPREP_UINT8] = {"uint8", 1},     [OCRPREP_INT8] = {"int8", 1},
    [OCRPREP_UINT16] = {"uint16", 2},   [OCRPREP_INT16] = {"int16", 2},     [OCRPREP_INT32] = {"int32", 4},
    [OCRPREP_INT64] = {"int64", 8},     [OCRPREP_FLOAT16] = {"float16", 2}, [OCRPREP_FLOAT64] = {"float64", 8},
    [OCRPREP_UINT32] = {"uint32", 4},   [OCRPREP_UINT64] = {"uint64", 8},
};

size_t ocrprep_type_size(ocrprep_type type)
{
    return (size_t)type < COUNT_OF(types) ? types[type].size : 0;
}

const char *ocrprep_type_name(ocrprep_type type)
{
    return (size_t)type < COUNT_OF(types) ? types[type].name : NULL;
}

static ocrprep_status tensor_new(ocrprep_type type, int rank, const int64_t *shape, bool zeroed,
                                 ocrprep_tensor **tensor, ocrprep_error *error)
{
    *tensor = NULL;
    if (ocrprep_type_size(type) == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is no element type", (int)type);
    if (rank < 0 || rank > OCRPREP_MAX_RANK)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a tensor has 0 to %d dimensions, not %d", OCRPREP_MAX_RANK, rank);

    ocrprep_tensor made = {.type = type, .rank = rank, .count = 1};
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] < 0)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "a tensor's side cannot be %lld", (long long)shape[axis]);
        if (!size_multiply(made.count, (size_t)shape[axis], &made.count))
            return FAIL(error, OCRPREP_TOO_LARGE, "the tensor has more elements than memory can hold");
        made.shape[axis] = shape[axis];
    }
    made.data = (zeroed ? alloc_zeroed : alloc_array)(made.count, ocrprep_type_size(type));
    *tensor = made.data ? malloc(sizeof made) : NULL;
    if (!*tensor) {
        free(made.data);
        return FAIL(error, OCRPREP_NO_MEMORY, "out of memory for a tensor of %zu elements", made.count);
    }
    **tensor = made;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_tensor_new(ocrprep_type type, int rank, const int64_t *shape, ocrprep_tensor **tensor,
                                  ocrprep_error *error)
{
    return tensor_new(type, rank, shape, true, tensor, error);
}

ocrprep_status tensor_new_unset(ocrprep_type type, int rank, const int64_t *shape, ocrprep_tensor **tensor,
                                ocrprep_error *error)
{
    return tensor_new(type, rank, shape, false, tensor, error);
}

ocrprep_type ocrprep_tensor_type(const ocrprep_tensor *tensor)
{
    return tensor->type;
}

int ocrprep_tensor_rank(const ocrprep_tensor *tensor)
{
    return tensor->rank;
}

const int64_t *ocrprep_tensor_shape(const ocrprep_tensor *tensor)
{
    return tensor->shape;
}

size_t ocrprep_tensor_count(const ocrprep_tensor *tensor)
{
    return tensor->count;
}

void *ocrprep_tensor_data(const ocrprep_tensor *tensor)
{
    return tensor->data;
}

void ocrprep_tensor_free(ocrprep_tensor *tensor)
{
    if (tensor)
        free(tensor->data);
    free(tensor);
}
