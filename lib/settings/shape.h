/* How a score map becomes boxes. */
#ifndef SETTINGS_SHAPE_H
#define SETTINGS_SHAPE_H

#include "settings/table.h"

typedef struct shape_settings {
    double threshold;
    double min_score;
    double expand;
    double margin;
} shape_settings;

extern const setting_group shape_group;

#endif
