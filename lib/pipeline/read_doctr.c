/* The config.json that comes with a docTR or OnnxTR model. JSON is a form of YAML, so the same reader serves. */
#include "pipeline/reader.h"

#include <string.h>

static ocrprep_status read_task(reader *self, const yaml_node_t *root)
{
    model_facts *facts = &self->pipeline->facts;
    const char *task, *architecture;
    TRY(reader_text_or(self, root, "task", "", &task));
    TRY(reader_text_or(self, root, "arch", "", &architecture));
    facts->is_doctr = true;
    if (strcmp(task, "classification") == 0)
        facts->task = TASK_CLASSIFY; /* whatever the architecture, it gives a score for each class */
    else
        model_facts_set_method(facts, architecture);
    return OCRPREP_OK;
}

/* The values with which docTR trains each kind of model, for a file that leaves them out. */
static void set_usual_normalization(model_task task, step_values *values)
{
    static const float page_mean[] = {0.798F, 0.785F, 0.772F}, page_std[] = {0.264F, 0.2749F, 0.287F};
    values->mean.count = values->std.count = 3;
    for (int c = 0; c < 3; c++) {
        values->mean.at[c] = task == TASK_DETECT ? page_mean[c] : doctr_line_mean[c];
        values->std.at[c] = task == TASK_DETECT ? page_std[c] : doctr_line_std[c];
    }
}

static ocrprep_status read_steps(reader *self, const yaml_node_t *root)
{
    const model_task task = self->pipeline->facts.task;
    const entry file = {"config.json", root, root};
    const yaml_node_t *shape = reader_find(self, root, "input_shape");
    step *next;
    TRY(reader_add_named_step(self, &file, "letterbox", &next));
    next->values.center = task != TASK_RECOGNIZE;
    next->values.width = task == TASK_DETECT ? 1024 : 128;
    next->values.height = task == TASK_DETECT ? 1024 : 32;
    if (!node_is_null(shape))
        TRY(reader_take_pair(self, shape, 1, next, "height", "width"));
    if (task == TASK_RECOGNIZE)
        TRY(reader_add_line_size(self, root, next));
    TRY(reader_add_named_step(self, &file, "normalize", &next));
    set_usual_normalization(task, &next->values);
    TRY(reader_take(self, &file, "mean", next, "mean"));
    TRY(reader_take(self, &file, "std", next, "std"));
    const numbers *mean = &next->values.mean, *std = &next->values.std;
    for (int c = 0; c < 3; c++) {
        self->pipeline->facts.mean[c] = (float)mean->at[mean->count == 3 ? c : 0];
        self->pipeline->facts.std[c] = (float)std->at[std->count == 3 ? c : 0];
    }
    TRY(reader_add_named_step(self, &file, "hwc_to_chw", &next));
    return reader_add_named_step(self, &file, "batch_axis", &next);
}

bool is_doctr_file(reader *self, const yaml_node_t *root)
{
    return reader_find(self, root, "arch") != NULL;
}

ocrprep_status read_doctr_file(reader *self, const yaml_node_t *root)
{
    model_facts *facts = &self->pipeline->facts;
    TRY(read_task(self, root));
    TRY(read_steps(self, root));
    self->current = NULL;
    if (facts->method && facts->method->threshold)
        TRY(reader_add_setting(self, root, "detect", "threshold", facts->method->threshold));
    if (facts->task == TASK_RECOGNIZE)
        TRY(reader_add_setting(self, root, "recognize", "batch-channels", "rgb"));
    const char *vocabulary;
    TRY(reader_text_or(self, root, "vocab", NULL, &vocabulary));
    TRY(text_replace(&facts->vocabulary, vocabulary, self->error));
    return reader_add_classes(self, reader_find(self, root, "classes"));
}
