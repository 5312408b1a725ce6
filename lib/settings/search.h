/* At which scales the detector runs, and what it reports. */
#ifndef SETTINGS_SEARCH_H
#define SETTINGS_SEARCH_H

#include "detect/choices.h"
#include "settings/table.h"

typedef struct search_settings {
    text_level level;
    region_order order;
    text_direction direction;
    bool upright;
    int size;
    double scale; /* 0 to suit the text */
    bool ink, verify;
    text_list skip_pass; /* each holds names with commas between */
    const char *trace;
    bool keep_rejected;
    const char *pipeline, *weights, *score_map;
} search_settings;

extern const setting_group search_group;

#endif
