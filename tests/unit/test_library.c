#include <math.h>

#include "core/library.h"
#include "support/test.h"

#define MATHS_FUNCTIONS(X) X(floor) X(hypot)
static struct {
    MATHS_FUNCTIONS(LIBRARY_POINTER)
} maths;
static int starts;

static void count_start(void)
{
    starts++;
}

static void a_library_is_loaded_and_started_once(void **state)
{
    (void)state;
    lazy_library library = {"sums", "libm.so.6", "libc6", LIBRARY_TABLE(maths, MATHS_FUNCTIONS), count_start};
    assert_ok(library_load(&library, &test_error));
    assert_ok(library_load(&library, &test_error));
    assert_int_equal(starts, 1);
    assert_true(maths.floor(2.5) == 2 && maths.hypot(3, 4) == 5);
}

static void a_failure_says_which_kind_it_is(void **state)
{
    (void)state;
    lazy_library absent = {"sums", "libabsent.so.1", "libabsent1", LIBRARY_TABLE(maths, MATHS_FUNCTIONS)};
    assert_fails(library_load(&absent, &test_error), OCRPREP_MISSING,
                 "sums needs libabsent.so.1 (Debian package libabsent1), which is not installed");
    lazy_library broken = {"sums", SOURCE_DIR "/README.md", "libc6", LIBRARY_TABLE(maths, MATHS_FUNCTIONS)};
    assert_fails(library_load(&broken, &test_error), OCRPREP_MISSING, "invalid ELF header");
    lazy_library old = {"sums", "libm.so.6", "libc6", &maths, "floor\0not_yet_written\0"};
    assert_fails(library_load(&old, &test_error), OCRPREP_MISSING,
                 "which is too old: it has no function not_yet_written");
    assert_false(old.loaded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_is_loaded_and_started_once),
        cmocka_unit_test(a_failure_says_which_kind_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
