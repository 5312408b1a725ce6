/* What goes into a data set, and how it is laid out. */
#ifndef SETTINGS_DATASET_H
#define SETTINGS_DATASET_H

#include "settings/table.h"

typedef enum split_part { SPLIT_TRAIN, SPLIT_VAL, SPLIT_TEST, SPLIT_COUNT } split_part;
typedef enum split_unit { SPLIT_BY_FILE, SPLIT_BY_FOLDER, SPLIT_BY_PAGE } split_unit;
typedef enum duplicate_rule { DUPLICATES_NONE, DUPLICATES_IMAGE, DUPLICATES_TEXT } duplicate_rule;
typedef enum degrade_kind { DEGRADE_NONE, DEGRADE_SCAN, DEGRADE_PHOTO, DEGRADE_FAX } degrade_kind;
typedef enum long_line_rule { LONG_LINES_SKIP, LONG_LINES_CUT } long_line_rule;
typedef enum normal_form { FORM_NONE, FORM_NFC, FORM_NFD, FORM_NFKC, FORM_NFKD } normal_form;

typedef struct dataset_settings {
    const char *layout;
    int tar_samples;
    const char *split;
    split_unit split_by;
    int copies;
    double jitter;
    degrade_kind degrade;
    int seed;
    normal_form normalize;

    /* A limit of 0 is no limit. */
    int min_width, max_width, min_height, max_height;
    double min_sharpness;
    int min_length, max_length;
    long_line_rule long_lines;
    const char *dictionary;
    text_list skip_flags;
    text_list accepted_origins; /* each may be several, with commas between them */
    duplicate_rule dedupe;
} dataset_settings;

/* Whether --accept-origin names this one of origin_names. */
bool origin_is_named(const dataset_settings *settings, const char *origin);

extern const setting_group dataset_group;

/* Reads a text such as "90,5,5" as shares that add up to 1. False if it is not one. */
bool split_shares(const char *text, double shares[SPLIT_COUNT]);
/* The region_flag of that name, or 0. */
unsigned flag_named(const char *name);

#endif
