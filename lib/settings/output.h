/* What is written, and where. */
#ifndef SETTINGS_OUTPUT_H
#define SETTINGS_OUTPUT_H

#include "settings/table.h"

typedef struct output_settings {
    const char *folder;
} output_settings;

extern const setting_group output_group;

#endif
