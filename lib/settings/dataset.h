/* What goes into a data set, and how it is laid out. */
#ifndef SETTINGS_DATASET_H
#define SETTINGS_DATASET_H

#include "settings/table.h"

typedef struct dataset_settings {
    const char *layout;
} dataset_settings;

extern const setting_group dataset_group;

#endif
