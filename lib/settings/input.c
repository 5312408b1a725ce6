#include "settings/input.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(input_settings, field)

static const setting rows[] = {
    {{"max-pixels", "N", "268435456", "refuse a page of more than N pixels"},
     SETTING_SIZE,
     AT(max_pixels),
     1,
     1e12,
     .incidental = true},
};

const setting_group input_group = {"input", NULL, rows, COUNT_OF(rows)};
