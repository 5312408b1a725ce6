/* Every setting, as plain fields. A group is a header with its struct and a source file with its rows. */
#ifndef SETTINGS_SETTINGS_H
#define SETTINGS_SETTINGS_H

#include "settings/crop.h"
#include "settings/dataset.h"
#include "settings/input.h"
#include "settings/labels.h"
#include "settings/models.h"
#include "settings/output.h"
#include "settings/recognize.h"
#include "settings/run.h"
#include "settings/search.h"
#include "settings/shape.h"
#include "settings/table.h"

/* Who set a value. A higher rank wins, in whichever order they come. */
typedef enum setting_rank { RANK_DEFAULT, RANK_PIPELINE, RANK_MODEL, RANK_CALLER } setting_rank;

struct ocrprep_settings {
    input_settings input;
    search_settings search;
    shape_settings shape;
    crop_settings crop;
    recognize_settings recognize;
    models_settings models;
    labels_settings labels;
    output_settings output;
    dataset_settings dataset;
    run_settings run;
    struct setting_value *values; /* by index: the text that was given, and its rank */
};

/* `_` in a name counts as `-`. With a `section`, only that section's settings are known. */
ocrprep_status settings_set(ocrprep_settings *settings, const char *section, const char *name, const char *value,
                            setting_rank rank, ocrprep_error *error);
setting_rank settings_rank(const ocrprep_settings *settings, const char *name);
/* Of NULL, the defaults. */
ocrprep_status settings_copy(const ocrprep_settings *settings, ocrprep_settings **copy, ocrprep_error *error);

/* The rows of all groups, from index 0 until it returns NULL. */
const setting *setting_row(size_t index);
/* A setting's values as text, numbers in one spelling: none if it is unset, several only for a list. */
const text_list *settings_texts(const ocrprep_settings *settings, size_t index);

#endif
