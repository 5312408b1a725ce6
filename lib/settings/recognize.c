#include "settings/recognize.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(recognize_settings, field)

static const setting rows[] = {
    {{"height", "PIXELS", "48", "the height of the recogniser's input"}, SETTING_INTEGER, AT(height), 1, 1024},
};

const setting_group recognize_group = {"recognize", "recognize", rows, COUNT_OF(rows)};
