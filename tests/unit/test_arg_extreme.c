#include <math.h>
#include <string.h>

#include "core/image.h"
#include "pipeline/arg_extreme.h"
#include "support/test.h"

static ocrprep_tensor *tensor_of(ocrprep_type type, int rank, const int64_t *shape, const void *values)
{
    ocrprep_tensor *tensor;
    assert_ok(ocrprep_tensor_new(type, rank, shape, &tensor, &test_error));
    memcpy(tensor->data, values, tensor->count * ocrprep_type_size(type));
    return tensor;
}

static void check_argmin(const ocrprep_tensor *values, int axis, unsigned flags, int rank, const int64_t *shape,
                         const int64_t *wanted)
{
    ocrprep_tensor *indexes;
    assert_ok(ocrprep_argmin(values, axis, flags, &indexes, &test_error));
    assert_int_equal(indexes->type, OCRPREP_INT64);
    assert_int_equal(indexes->rank, rank);
    assert_memory_equal(indexes->shape, shape, rank * sizeof *shape);
    assert_memory_equal(indexes->data, wanted, indexes->count * sizeof *wanted);
    ocrprep_tensor_free(indexes);
}

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

static void shapes_and_ties(void **state)
{
    (void)state;
    ocrprep_tensor *values = tensor_of(OCRPREP_INT16, 2, LIST(2, 3), (const int16_t[]){5, 2, 2, 5, 7, -1});
    check_argmin(values, 0, 0, 1, LIST(3), LIST(0, 0, 1));
    check_argmin(values, -1, OCRPREP_ARG_KEEPDIMS, 2, LIST(2, 1), LIST(1, 2));
    check_argmin(values, 9, OCRPREP_ARG_FLATTEN | OCRPREP_ARG_KEEPDIMS, 1, LIST(1), LIST(5));
    ocrprep_tensor *indexes;
    assert_ok(ocrprep_argmax(values, 1, OCRPREP_ARG_INT32, &indexes, &test_error));
    assert_memory_equal(indexes->data, ((const int32_t[]){0, 1}), 2 * sizeof(int32_t));
    ocrprep_tensor_free(indexes);
    assert_fails(ocrprep_argmin(values, -3, 0, &indexes, &test_error), OCRPREP_BAD_ARGUMENT, "axes -2 to 1");
    assert_fails(ocrprep_argmax(values, 0, 8 | OCRPREP_ARG_INT32, &indexes, &test_error), OCRPREP_BAD_ARGUMENT,
                 "flags 0x8");
    ocrprep_tensor_free(values);
}

static void scalars_and_empty_tensors(void **state)
{
    (void)state;
    ocrprep_tensor *scalar = tensor_of(OCRPREP_UINT8, 0, NULL, "x"),
                   *empty = tensor_of(OCRPREP_UINT8, 2, LIST(0, 3), "");
    check_argmin(scalar, -1, 0, 1, LIST(1), LIST(0));
    check_argmin(empty, 1, 0, 1, LIST(0), LIST(0));
    ocrprep_tensor *indexes;
    assert_fails(ocrprep_argmin(empty, 0, 0, &indexes, &test_error), OCRPREP_BAD_ARGUMENT, "length 0");
    ocrprep_tensor_free(scalar);
    ocrprep_tensor_free(empty);
}

static void values_keep_their_precision(void **state)
{
    (void)state;
    ocrprep_tensor *large = tensor_of(OCRPREP_INT64, 1, LIST(2), LIST(INT64_MAX, INT64_MAX - 1));
    ocrprep_tensor *close = tensor_of(OCRPREP_FLOAT64, 1, LIST(2), (const double[]){1 + 1e-12, 1});
    ocrprep_tensor *halves = tensor_of(OCRPREP_FLOAT16, 1, LIST(3), (const uint16_t[]){0xbc00, 0xc000, 0x0001});
    check_argmin(large, 0, 0, 1, LIST(1), LIST(1));
    check_argmin(close, 0, 0, 1, LIST(1), LIST(1));
    check_argmin(halves, 0, 0, 1, LIST(1), LIST(1));
    assert_int_equal(argmax_floats((const float[]){1, INFINITY, NAN, NAN}, 4), 2);
    ocrprep_tensor_free(large);
    ocrprep_tensor_free(close);
    ocrprep_tensor_free(halves);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_and_ties),
        cmocka_unit_test(scalars_and_empty_tensors),
        cmocka_unit_test(values_keep_their_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
