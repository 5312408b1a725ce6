/* Each level of the network kernels against the definition. */
#include "support/conv_check.h"

static void check_levels(void (*check)(const conv_kernels *))
{
    for (cpu_level level = CPU_SCALAR; level < CPU_LEVEL_COUNT; level++) {
        if (cpu_supports(level))
            check(conv_kernels_for(level));
    }
}

static void convolutions_match(void **state)
{
    (void)state;
    check_levels(check_convolutions);
}

static void frame_layers_match(void **state)
{
    (void)state;
    check_levels(check_frame_layers);
}

static void row_kernels_match(void **state)
{
    (void)state;
    check_levels(check_row_kernels);
}

/* The sum is just short of a tie. Rounded to a double first, it would become one, and go up. */
static void check_one_rounding(const conv_kernels *kernels)
{
    enum { PITCH = 16 };
    float plain[PITCH] = {0x1.fffffcp-25F}, packed[PITCH], bias[PITCH] = {0x1.000002p0F}, out[CONV_RUN * PITCH];
    const float in[CONV_RUN * PICTURE_STRIDE] = {0x1.000002p0F};
    const conv_layer layer = {1, PICTURE_STRIDE, 1, 1, PITCH, false, packed, bias, .reads_picture = true};
    kernels->pack(&layer, plain, packed);
    kernels->convolve(&layer, &(conv_band){{in, in, in, in, in, in, in}, {0}, {out, out, out, out}, 1, 1}, NULL);
    assert_true(out[0] == bias[0]);
}

static void a_multiply_add_rounds_once(void **state)
{
    (void)state;
    check_levels(check_one_rounding);
}

static void quantize_rounds_to_even_and_saturates(void **state)
{
    (void)state;
    const float in[] = {0.5F, 1.5F, -2.5F, 126.6F, 1e30F, -129, -INFINITY, NAN};
    const int8_t want[] = {0, 2, -2, 127, 127, -128, -128, -128};
    int8_t got[COUNT_OF(in)];
    conv_scalar.quantize(in, got, COUNT_OF(in));
    assert_memory_equal(got, want, sizeof want);
}

static void the_environment_caps_the_level(void **state)
{
    (void)state;
    for (cpu_level level = CPU_SCALAR; level < CPU_LEVEL_COUNT; level++) {
        setenv("OCRPREP_CPU", cpu_level_name(level), 1);
        assert_true(cpu_cap_is_valid());
        assert_true(cpu_supports(cpu_level_in_use()));
        assert_int_equal(cpu_level_in_use() == level, cpu_supports(level));
        cpu_level used = cpu_level_in_use() == CPU_AVX512_VBMI ? CPU_AVX512_VNNI : cpu_level_in_use();
        assert_string_equal(conv_kernels_for(cpu_level_in_use())->name, cpu_level_name(used));
    }
    setenv("OCRPREP_CPU", "sse9", 1);
    assert_false(cpu_cap_is_valid());
    unsetenv("OCRPREP_CPU");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convolutions_match),
        cmocka_unit_test(frame_layers_match),
        cmocka_unit_test(row_kernels_match),
        cmocka_unit_test(a_multiply_add_rounds_once),
        cmocka_unit_test(quantize_rounds_to_even_and_saturates),
        cmocka_unit_test(the_environment_caps_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
