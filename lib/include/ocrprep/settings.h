/* Settings by name. The names and values are the command line's long options, without the dashes in front. */
#ifndef OCRPREP_SETTINGS_H
#define OCRPREP_SETTINGS_H

#include "core.h"

typedef struct ocrprep_settings ocrprep_settings;

/* Every setting at its default. */
OCRPREP_API ocrprep_status ocrprep_settings_new(ocrprep_settings **settings, ocrprep_error *error);
OCRPREP_API void ocrprep_settings_free(ocrprep_settings *settings);

/* Checks and stores a value, such as ("level", "word"). A switch takes "true" or "false", and a setting that can be
 * repeated adds the value to its list. What is set here wins over any pipeline. */
OCRPREP_API ocrprep_status ocrprep_settings_set(ocrprep_settings *settings, const char *name, const char *value,
                                                ocrprep_error *error);

/* The value as text (of a list, the last); NULL if it has none or the name is unknown. Valid until it is set again. */
OCRPREP_API const char *ocrprep_settings_get(const ocrprep_settings *settings, const char *name);

/* What a program needs in order to offer a setting to its users. New fields go last. */
typedef struct ocrprep_setting_info {
    const char *name;
    const char *value_name; /* such as "PIXELS"; NULL for a switch */
    const char *initial;    /* the default, or NULL */
    const char *help;
    const char *const *choices; /* NULL, or the values allowed, ending in NULL */
    char letter;                /* a short option, or 0 */
} ocrprep_setting_info;

/* Lists the settings, from index 0 until it returns NULL. *group names the part of the library that reads it. */
OCRPREP_API const ocrprep_setting_info *ocrprep_setting_at(size_t index, const char **group);

#endif
