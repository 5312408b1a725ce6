/* The AVX-512 network kernels on SIMDe's emulation, for the many processors that cannot run them. */
#include "support/test.h"

#if defined(__x86_64__)

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/abs.h>
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/cvts.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/maddubs.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/slli.h>
#include <simde/x86/avx512/srli.h>
#include <simde/x86/avx512/storeu.h>

/* SIMDe 0.7 lacks three conversions. Each is its AVX2 form on both halves. */
typedef union halves {
    simde__m512i whole;
    simde__m512 reals;
    __m256i whole_half[2];
    __m256 real_half[2];
} halves;

#undef _mm512_cvtepu8_epi32
#undef _mm512_cvtepi32_ps
#undef _mm512_cvtps_epi32
#define EACH_HALF(to, convert, from, v)                      \
    {                                                        \
        .to = { convert((v).from[0]), convert((v).from[1]) } \
    }
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _mm512_cvtepu8_epi32(v) \
    (halves){.whole_half = {_mm256_cvtepu8_epi32(v), _mm256_cvtepu8_epi32(_mm_srli_si128(v, 8))}}.whole
#define _mm512_cvtepi32_ps(v) \
    (halves) EACH_HALF(real_half, _mm256_cvtepi32_ps, whole_half, (halves){.whole = (v)}).reals
#define _mm512_cvtps_epi32(v) \
    (halves) EACH_HALF(whole_half, _mm256_cvtps_epi32, real_half, (halves){.reals = (v)}).whole

/* It lacks these as well. */
static __m128i low_bytes(simde__m512i v)
{
    uint8_t bytes[16];
    for (int i = 0; i < 16; i++)
        bytes[i] = ((const uint8_t *)&v)[4 * i];
    return _mm_loadu_si128((const __m128i *)bytes);
}

static float largest_lane(simde__m512 v)
{
    float largest = v[0];
    for (int i = 1; i < 16; i++)
        largest = v[i] > largest ? v[i] : largest;
    return largest;
}

#undef _mm512_cvtepi32_epi8
#define _mm512_cvtepi32_epi8 low_bytes
#undef _mm512_reduce_max_ps
#define _mm512_reduce_max_ps largest_lane
// NOLINTEND(bugprone-reserved-identifier)

/* This table takes the place of the library's, so CPU_AVX512 selects the emulation here. */
#include "kernels/conv_avx512.c" // NOLINT(bugprone-suspicious-include)

#include "net/builtin.h"
#include "support/conv_check.h"

static void kernels_match(void **state)
{
    (void)state;
    check_convolutions(&conv_avx512);
    check_frame_layers(&conv_avx512);
    check_row_kernels(&conv_avx512);
}

static void the_detector_gives_the_bits_of_avx2(void **state)
{
    (void)state;
    enum { WIDTH = 150, HEIGHT = 40 };
    static uint8_t pixels[HEIGHT * WIDTH * 3];
    static int8_t planes[2][3][HEIGHT * WIDTH];
    uint64_t seed = 1;
    random_bytes(&seed, pixels, sizeof pixels / 2);
    for (int i = 0; i < 2; i++) {
        builtin *net;
        builtin_maps maps = {planes[i][0], planes[i][1], WIDTH, planes[i][2], WIDTH};
        assert_ok(builtin_open_bytes(builtin_weights, builtin_weights_size, CPU_AVX2 + i, &net, &test_error));
        assert_ok(builtin_detect(net, NULL, (ocrprep_view){pixels, WIDTH, HEIGHT, 3, WIDTH * 3}, &maps, &test_error));
        builtin_free(net);
    }
    assert_memory_equal(planes[0], planes[1], sizeof planes[0]);
}

__attribute__((target("no-avx"))) int main(void)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match),
        cmocka_unit_test(the_detector_gives_the_bits_of_avx2),
    };
    return cpu_supports(CPU_AVX2) ? cmocka_run_group_tests(tests, NULL, NULL) : SKIP_STATUS;
}

#else

int main(void)
{
    return SKIP_STATUS;
}

#endif
