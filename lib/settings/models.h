/* Models that the user brings. */
#ifndef SETTINGS_MODELS_H
#define SETTINGS_MODELS_H

#include "settings/table.h"

typedef enum classifier_role { CLASSIFY_AUTO, CLASSIFY_ANGLE, CLASSIFY_LANGUAGE } classifier_role;
typedef enum recognizer_family { FAMILY_AUTO, FAMILY_PPOCR, FAMILY_DOCTR } recognizer_family;
typedef enum model_arithmetic { ARITHMETIC_AUTO, ARITHMETIC_FLOAT } model_arithmetic;

typedef struct models_settings {
    const char *model;
    text_list recognizers, characters; /* by language id */
    recognizer_family family;
    int piece_width; /* 0 leaves it to the model */
    bool reread;
    const char *classifier;
    classifier_role classify;
    double angle_threshold, language_threshold;
    model_arithmetic arithmetic;
    const char *provider;
    text_list provider_options;
} models_settings;

extern const setting_group models_group;

#endif
