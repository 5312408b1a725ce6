/* A loaded pipeline, and how its steps become a plan. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "ocrprep/pipeline.h"
#include "pipeline/model_facts.h"
#include "pipeline/step.h"

/* Of a file's steps, and of the keys in any one of its maps. */
#define PIPELINE_MAX_ENTRIES 256

typedef struct channel_set {
    const char *name;
    int channels;
    channel_order order;
} channel_set;

/* By a value of a file's `input`; NULL if it is none. */
const channel_set *channel_set_named(const char *name);

/* One key of the sections `detect`, `crop` and `recognize`. */
typedef struct pipeline_setting {
    const char *section;
    char *name, *value;
    int line;
} pipeline_setting;

struct ocrprep_pipeline {
    char *path; /* or a ready pipeline's name */
    const channel_set *input;
    ocrprep_type input_type;
    step_list steps;
    struct {
        pipeline_setting *items;
        size_t count, capacity;
    } settings;
    model_facts facts; /* all zero, unless it was read from a model's own file */
};

/* A copy of steps [first, end), fused if asked. The caller frees steps->items, whose tensors are only borrowed. */
ocrprep_status pipeline_copy_steps(const ocrprep_pipeline *pipeline, size_t first, size_t end, bool fuse, buffer *log,
                                   step_list *steps, ocrprep_error *error);
/* Begins a plan on the pipeline's own input. A size of 0 x 0 is left open. */
ocrprep_status pipeline_begin_plan(const ocrprep_pipeline *pipeline, int width, int height, plan *work,
                                   ocrprep_error *error);
/* Adds the steps to a plan that has begun. */
ocrprep_status pipeline_lower(const ocrprep_pipeline *pipeline, const step_list *steps, plan *work,
                              ocrprep_error *error);

/* Puts the file, the line and the step before the message. */
void pipeline_blame(const ocrprep_pipeline *pipeline, const step *culprit, int line, ocrprep_error *error);

#endif
