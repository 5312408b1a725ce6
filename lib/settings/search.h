/* Where and how closely the detector looks, and what it reports. */
#ifndef SETTINGS_SEARCH_H
#define SETTINGS_SEARCH_H

#include "settings/table.h"

typedef enum text_level { LEVEL_LINE, LEVEL_WORD } text_level;

typedef struct search_settings {
    text_level level;
    const char *pipeline;
} search_settings;

extern const setting_group search_group;

#endif
