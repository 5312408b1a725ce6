#include "settings/run.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(run_settings, field)

static const setting rows[] = {
    {{"jobs", "N", NULL, "use N threads (default: the CPUs that we may use)", .letter = 'j'},
     SETTING_INTEGER,
     AT(jobs),
     1,
     1024,
     .incidental = true},
};

const setting_group run_group = {"run", NULL, rows, COUNT_OF(rows)};
