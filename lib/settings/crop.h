/* The rows for the settings of crop/. */
#ifndef SETTINGS_CROP_H
#define SETTINGS_CROP_H

#include "crop/settings.h"
#include "settings/table.h"

extern const setting_group crop_group;

#endif
