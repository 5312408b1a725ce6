/* How labels are read and written. */
#ifndef SETTINGS_LABELS_H
#define SETTINGS_LABELS_H

#include "settings/table.h"

typedef struct labels_settings {
    const char *from;
} labels_settings;

extern const setting_group labels_group;

#endif
