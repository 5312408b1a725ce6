#include "settings/crop.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(crop_settings, field)

static const setting rows[] = {
    {{"grey", NULL, NULL, "make grey crops"}, SETTING_SWITCH, AT(grey)},
};

const setting_group crop_group = {"crop", "crop", rows, COUNT_OF(rows)};
