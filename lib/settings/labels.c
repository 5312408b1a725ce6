#include "settings/labels.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(labels_settings, field)

static const setting rows[] = {
    {{"from", "FORMAT", NULL, "the format of the labels, where it is not recognised"}, SETTING_TEXT, AT(from)},
};

const setting_group labels_group = {"labels", NULL, rows, COUNT_OF(rows)};
