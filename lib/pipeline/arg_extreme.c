#include "pipeline/arg_extreme.h"

#include "core/error.h"
#include "core/image.h"

#include <math.h>

/* Searches `count` values that lie `stride` elements apart. */
typedef size_t line_search(const void *first, size_t count, size_t stride, bool greatest);

/* `key` gives an element's place in the order, as a `key_type`; `is_nan` tests such a key. */
#define DEFINE_SEARCH(name, type, key_type, key, is_nan)                              \
    static size_t name(const void *first, size_t count, size_t stride, bool greatest) \
    {                                                                                 \
        size_t winner = 0;                                                            \
        key_type best = key(*(const type *)first);                                    \
        for (size_t i = 0; i < count; i++) {                                          \
            key_type value = key(((const type *)first)[i * stride]);                  \
            if (is_nan(value))                                                        \
                return i;                                                             \
            if (greatest ? value > best : value < best) {                             \
                best = value;                                                         \
                winner = i;                                                           \
            }                                                                         \
        }                                                                             \
        return winner;                                                                \
    }

#define NEVER(value) false

/* Below the sign, a float16's bits rise with its magnitude, up to infinity. */
static float float16_key(uint16_t bits)
{
    int magnitude = bits & 0x7fff;
    if (magnitude > 0x7c00)
        return NAN;
    return bits & 0x8000 ? -magnitude : magnitude;
}

DEFINE_SEARCH(search_float16, uint16_t, float, float16_key, isnan)
DEFINE_SEARCH(search_float32, float, float, (float), isnan)
DEFINE_SEARCH(search_float64, double, double, (double), isnan)
DEFINE_SEARCH(search_int8, int8_t, int64_t, (int64_t), NEVER)
DEFINE_SEARCH(search_int16, int16_t, int64_t, (int64_t), NEVER)
DEFINE_SEARCH(search_int32, int32_t, int64_t, (int64_t), NEVER)
DEFINE_SEARCH(search_int64, int64_t, int64_t, (int64_t), NEVER)
DEFINE_SEARCH(search_uint8, uint8_t, uint64_t, (uint64_t), NEVER)
DEFINE_SEARCH(search_uint16, uint16_t, uint64_t, (uint64_t), NEVER)
DEFINE_SEARCH(search_uint32, uint32_t, uint64_t, (uint64_t), NEVER)
DEFINE_SEARCH(search_uint64, uint64_t, uint64_t, (uint64_t), NEVER)

static line_search *const searches[] = {
    [OCRPREP_FLOAT16] = search_float16, [OCRPREP_FLOAT32] = search_float32, [OCRPREP_FLOAT64] = search_float64,
    [OCRPREP_INT8] = search_int8,       [OCRPREP_INT16] = search_int16,     [OCRPREP_INT32] = search_int32,
    [OCRPREP_INT64] = search_int64,     [OCRPREP_UINT8] = search_uint8,     [OCRPREP_UINT16] = search_uint16,
    [OCRPREP_UINT32] = search_uint32,   [OCRPREP_UINT64] = search_uint64,
};

size_t argmax_floats(const float *values, size_t count)
{
    return search_float32(values, count, 1, true);
}

ocrprep_status arg_extreme_resolve(arg_extreme_rule *rule, int rank, ocrprep_error *error)
{
    int axes = rank == 0 ? 1 : rank;
    if (rule->flatten)
        rule->axis = 0;
    if (rule->axis < -axes || rule->axis >= axes)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "axis is %d; a tensor of rank %d has axes %d to %d", rule->axis, rank,
                    -axes, axes - 1);
    if (rule->axis < 0)
        rule->axis += axes;
    return OCRPREP_OK;
}

int arg_extreme_axes(const arg_extreme_rule *rule, int rank, int sources[OCRPREP_MAX_RANK])
{
    if (rule->flatten || rank <= 1) {
        sources[0] = -1;
        return 1;
    }
    int count = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (axis != rule->axis)
            sources[count++] = axis;
        else if (rule->keepdims)
            sources[count++] = -1;
    }
    return count;
}

static ocrprep_status new_indexes(const ocrprep_tensor *values, const arg_extreme_rule *rule, ocrprep_tensor **indexes,
                                  ocrprep_error *error)
{
    int sources[OCRPREP_MAX_RANK];
    int64_t shape[OCRPREP_MAX_RANK];
    int rank = arg_extreme_axes(rule, values->rank, sources);
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = sources[axis] < 0 ? 1 : values->shape[sources[axis]];
    return ocrprep_tensor_new(rule->index_type, rank, shape, indexes, error);
}

ocrprep_status arg_extreme(const ocrprep_tensor *values, arg_extreme_rule rule, ocrprep_tensor **indexes,
                           ocrprep_error *error)
{
    *indexes = NULL;
    TRY(arg_extreme_resolve(&rule, values->rank, error));
    bool whole = rule.flatten || values->rank == 0;
    size_t length = whole ? values->count : (size_t)values->shape[rule.axis];
    if (length == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "there is nothing to search: the axis has length 0");
    if (rule.index_type == OCRPREP_INT32 && length > INT32_MAX)
        return FAIL(error, OCRPREP_TOO_LARGE, "the axis has length %zu, too long for int32 indexes", length);
    TRY(new_indexes(values, &rule, indexes, error));

    size_t stride = 1;
    for (int axis = rule.axis + 1; !whole && axis < values->rank; axis++)
        stride *= (size_t)values->shape[axis];
    size_t element_size = ocrprep_type_size(values->type);
    for (size_t line = 0; line < (*indexes)->count; line++) {
        size_t first = line / stride * length * stride + line % stride;
        size_t index =
            searches[values->type]((char *)values->data + first * element_size, length, stride, rule.greatest);
        if (rule.index_type == OCRPREP_INT32)
            ((int32_t *)(*indexes)->data)[line] = (int32_t)index;
        else
            ((int64_t *)(*indexes)->data)[line] = (int64_t)index;
    }
    return OCRPREP_OK;
}
