/* cmocka, and what the unit tests share. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ocrprep/settings.h"

/* The measuring data beside the checkout. A test program that needs it returns SKIP_STATUS where it is absent. */
#define SHARED_DIR SOURCE_DIR "/../shared"

/* For a call's last argument, which the two macros below read. */
extern _Thread_local ocrprep_error test_error;

#define assert_ok(call) check_status(call, OCRPREP_OK, "", __FILE__, __LINE__)
/* The call must fail with this status and a message that holds `words`. */
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
void check_status(ocrprep_status got, ocrprep_status wanted, const char *words, const char *file, int line);

/* Seeded numbers, the same everywhere. Any value is a valid state. */
uint64_t random_next(uint64_t *state);
/* Both ends included. */
int random_int(uint64_t *state, int low, int high);
double random_real(uint64_t *state, double low, double high);
void random_bytes(uint64_t *state, void *bytes, size_t size);

/* The defaults, changed by words such as "level=word margin=0". */
ocrprep_settings *test_settings(const char *changes);

#endif
