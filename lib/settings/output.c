#include "settings/output.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(output_settings, field)

static const setting rows[] = {
    {{"output", "DIR", NULL, "write the manifest and the crops to DIR", .letter = 'o'},
     SETTING_TEXT,
     AT(folder),
     .incidental = true},
};

const setting_group output_group = {"output", NULL, rows, COUNT_OF(rows)};
