/* What is written, and where. */
#ifndef SETTINGS_OUTPUT_H
#define SETTINGS_OUTPUT_H

#include "settings/table.h"

typedef enum crop_format { CROP_PNG, CROP_JPEG } crop_format;

typedef struct output_settings {
    const char *folder;
    const char *format;
    bool overwrite;
    crop_format crop_format;
    int quality;
    bool tensors;
    const char *draw;
} output_settings;

extern const setting_group output_group;

#endif
