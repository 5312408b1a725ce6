#include "support/test.h"

#include <stdio.h>
#include <string.h>

_Thread_local ocrprep_error test_error;

void check_status(ocrprep_status got, ocrprep_status wanted, const char *words, const char *file, int line)
{
    if (got == wanted && (wanted == OCRPREP_OK || strstr(test_error.message, words)))
        return;
    print_error("wanted status %d '%s', got %d '%s'\n", wanted, words, got, got ? test_error.message : "");
    _fail(file, line);
}

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

int random_int(uint64_t *state, int low, int high)
{
    return (int)(low + (int64_t)(random_next(state) % (uint64_t)((int64_t)high - low + 1)));
}

double random_real(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_next(state) >> 11) * 0x1p-53;
}

void random_bytes(uint64_t *state, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_next(state);
}

ocrprep_settings *test_settings(const char *changes)
{
    ocrprep_settings *settings;
    assert_ok(ocrprep_settings_new(&settings, &test_error));
    char name[64], value[512];
    for (int used; sscanf(changes, " %63[^=]=%511s%n", name, value, &used) == 2; changes += used)
        assert_ok(ocrprep_settings_set(settings, name, value, &test_error));
    return settings;
}
