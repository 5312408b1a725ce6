/* A step of a pipeline, and how a kind of step describes itself. Kinds are rows in the steps_*.c files. */
#ifndef PIPELINE_STEP_H
#define PIPELINE_STEP_H

#include "core/text.h"
#include "pipeline/plan.h"

#include <limits.h>

typedef struct numbers {
    double at[6];
    int count;
    bool bare; /* one number that was not in a list: it serves every channel */
} numbers;

/* The parameters of all kinds, under their names in a file. A kind uses those that its row lists. */
typedef struct step_values {
    int width, height, max_width, target_size, max_size, stride;
    int max_short, min_short, max_long, min_long;
    int offset_w, offset_h, top, bottom, left, right;
    int limit_side_len, max_side_limit, resize_long, min_height;
    int axis;
    int interp, border_mode, dtype, limit_type, variant; /* choices */
    double scale_w, scale_h, max_ratio, level;
    bool use_scale, ties_to_even, is_scale, swap_rb, keep_ratio, stepped_limit, center, flatten, keepdims, narrow;
    numbers value, matrix, max_hw, image_shape, mean, std, min, max, alpha, beta;
    ocrprep_tensor *file; /* owned by the loaded pipeline */
} step_values;

/* With the C type of the field. */
typedef enum parameter_type {
    PARAMETER_INTEGER,  /* int, from `least` to `most` */
    PARAMETER_REAL,     /* double, likewise */
    PARAMETER_SWITCH,   /* bool */
    PARAMETER_CHOICE,   /* int: the index in `choices` */
    PARAMETER_NUMBERED, /* the same, and a file may give that index */
    PARAMETER_NUMBERS,  /* numbers */
    PARAMETER_TENSOR,   /* ocrprep_tensor *, from the path of a .npy file */
} parameter_type;

typedef struct parameter {
    const char *name;
    size_t offset;
    parameter_type type;
    const char *initial; /* the default as text, REQUIRED, or UNSET: no numbers, or UNSET_INTEGER */
    double least, most;
    const char *const *choices; /* ending in NULL */
} parameter;

#define REQUIRED NULL
#define UNSET ""
#define UNSET_INTEGER INT_MIN
#define FIELD(field) #field, offsetof(step_values, field)
#define PARAMETERS(...)               \
    .parameters = (const parameter[]) \
    {                                 \
        __VA_ARGS__,                  \
        {                             \
            0                         \
        }                             \
    }
#define CHOICES(...)                 \
    .choices = (const char *const[]) \
    {                                \
        __VA_ARGS__, NULL            \
    }

/* clang-format off */
#define PIXELS(field, initial, least) {FIELD(field), PARAMETER_INTEGER, initial, least, PLAN_MAX_SIDE}
#define SWITCH(field, initial) {FIELD(field), PARAMETER_SWITCH, initial}
#define NUMBERS(field, initial) {FIELD(field), PARAMETER_NUMBERS, initial}
#define INTERP(initial) {FIELD(interp), PARAMETER_NUMBERED, initial, .choices = filter_names}
/* clang-format on */

/* By image_filter. */
extern const char *const filter_names[];

/* What a kind is to the fusion passes. */
typedef enum step_role {
    ROLE_OTHER,
    ROLE_SPATIAL, /* moves pixels and treats channels alike, except for its fill, which is in `value` */
    ROLE_SWAP,
    ROLE_NORMALIZE,
    ROLE_CAST,
    ROLE_PERMUTE,
} step_role;

typedef enum step_input { TAKES_HWC, TAKES_ANY_LAYOUT, TAKES_ANY_TENSOR } step_input;

/* The choices of cast's `dtype`, and of det_resize's `limit_type`. */
enum { CAST_FLOAT, CAST_DOUBLE };
enum { LIMIT_MAX, LIMIT_MIN, LIMIT_LONG };

typedef struct step_kind {
    const char *name;
    const char *origin; /* its name where it comes from, which a file may use too; or NULL */
    /* Checks the values against each other and against what the plan has come to, and adds to the plan. */
    ocrprep_status (*lower)(const step_values *values, plan *work, ocrprep_error *error);
    step_role role;
    const parameter *parameters; /* ending in one with no name; NULL if there are none */
    step_input takes;
    bool prepares_page; /* see pipeline_prepare_page() */
} step_kind;

/* Each ends in a row with no name. */
extern const step_kind resize_steps[], frame_steps[], value_steps[], layout_steps[], score_steps[], ocr_steps[];

/* The kinds of all those tables, from index 0 until it returns NULL. */
const step_kind *step_kind_at(size_t index);
/* Case, `_` and `-` make no difference. NULL if there is none. */
const step_kind *step_kind_named(const char *name);

typedef struct step {
    const step_kind *kind;
    int number, line; /* in its file, from 1 */
    step_values values;
} step;

typedef struct step_list {
    step *items;
    size_t count, capacity;
} step_list;

/* Gives the step its kind, and every parameter its default. */
void step_begin(step *next, const step_kind *kind);
/* Checks and stores one value, of any type but PARAMETER_TENSOR. To PARAMETER_NUMBERS it adds one. */
ocrprep_status step_set(step *next, const parameter *row, const char *text, ocrprep_error *error);
ocrprep_status step_lower(const step *next, plan *work, ocrprep_error *error);
/* Adds the step as a file would have it, without the parameters that are at their defaults. */
void step_describe(const step *next, buffer *out);

/* For the kinds' own use: one number for each channel of the plan's result. */
ocrprep_status per_channel(const char *name, const numbers *given, const plan *work, double out[4],
                           ocrprep_error *error);
/* Likewise: a pair of sides, in the order height, width. */
ocrprep_status height_and_width(const char *name, const numbers *given, extent *size, ocrprep_error *error);

#endif
