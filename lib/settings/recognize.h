/* How crops are prepared for a recogniser. */
#ifndef SETTINGS_RECOGNIZE_H
#define SETTINGS_RECOGNIZE_H

#include "settings/table.h"

typedef struct recognize_settings {
    int height;
} recognize_settings;

extern const setting_group recognize_group;

#endif
