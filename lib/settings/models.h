/* Models that the user brings. */
#ifndef SETTINGS_MODELS_H
#define SETTINGS_MODELS_H

#include "settings/table.h"

typedef struct models_settings {
    const char *model;
} models_settings;

extern const setting_group models_group;

#endif
