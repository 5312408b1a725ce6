/* How a group of settings describes itself. Its rows feed --help, the man page, pipeline files and run.json. */
#ifndef SETTINGS_TABLE_H
#define SETTINGS_TABLE_H

#include "core/text.h"
#include "ocrprep/settings.h"

/* With the C type of the field that holds each. */
typedef enum setting_type {
    SETTING_SWITCH,  /* bool */
    SETTING_INTEGER, /* int, from `least` to `most` */
    SETTING_SIZE,    /* int64_t, likewise */
    SETTING_REAL,    /* double, likewise */
    SETTING_CHOICE,  /* an enum: the index in info.choices */
    SETTING_TEXT,    /* const char *, NULL if unset */
    SETTING_LIST,    /* text_list: the option can be repeated */
} setting_type;

typedef struct setting {
    ocrprep_setting_info info; /* name, value_name, initial, help, choices, letter */
    setting_type type;
    size_t offset; /* of the field in the group's struct; it is zero where there is no `initial` */
    double least, most;
    bool incidental; /* does not shape the results, so it may differ between the runs that fill one folder */
    bool in_engine;  /* names files whose content is part of the engine's fingerprint */
    ocrprep_status (*check)(const char *value, ocrprep_error *error); /* optional, for text with a form of its own */
} setting;

typedef struct setting_group {
    const char *name;
    const char *section; /* of a pipeline file that may set these, or NULL */
    const setting *rows;
    size_t count;
} setting_group;

#endif
