#include "settings/models.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(models_settings, field)

static const setting rows[] = {
    {{"model", "FILE", NULL, "detect with this ONNX model"}, SETTING_TEXT, AT(model)},
};

const setting_group models_group = {"models", NULL, rows, COUNT_OF(rows)};
