/* How files are decoded. */
#ifndef SETTINGS_INPUT_H
#define SETTINGS_INPUT_H

#include "settings/table.h"

typedef struct input_settings {
    int64_t max_pixels;
} input_settings;

extern const setting_group input_group;

#endif
