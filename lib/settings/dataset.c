#include "settings/dataset.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(dataset_settings, field)

static const setting rows[] = {
    {{"layout", "NAME", "crops", "how the output folder is laid out"}, SETTING_TEXT, AT(layout)},
};

const setting_group dataset_group = {"dataset", NULL, rows, COUNT_OF(rows)};
