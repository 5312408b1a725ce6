/* How a region is cut from its page. */
#ifndef SETTINGS_CROP_H
#define SETTINGS_CROP_H

#include "settings/table.h"

typedef struct crop_settings {
    bool grey;
} crop_settings;

extern const setting_group crop_group;

#endif
