/* How a batch is run. */
#ifndef SETTINGS_RUN_H
#define SETTINGS_RUN_H

#include "settings/table.h"

typedef struct run_settings {
    int jobs; /* 0 for every CPU that we may use */
} run_settings;

extern const setting_group run_group;

#endif
