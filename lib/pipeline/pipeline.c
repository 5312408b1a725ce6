#include "pipeline/pipeline.h"

#include <stdlib.h>
#include <strings.h>

#include "core/memory.h"
#include "pipeline/fuse.h"

const channel_set *channel_set_named(const char *name)
{
    static const channel_set sets[] = {
        {"rgb", 3, ORDER_RGB},  {"bgr", 3, ORDER_BGR}, {"rgba", 4, ORDER_RGB},
        {"bgra", 4, ORDER_BGR}, {"grey", 1},           {"gray", 1},
    };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (strcasecmp(name, sets[i].name) == 0)
            return &sets[i];
    return NULL;
}

void ocrprep_pipeline_free(ocrprep_pipeline *pipeline)
{
    if (!pipeline)
        return;
    for (size_t i = 0; i < pipeline->steps.count; i++)
        ocrprep_tensor_free(pipeline->steps.items[i].values.file);
    for (size_t i = 0; i < pipeline->settings.count; i++) {
        free(pipeline->settings.items[i].name);
        free(pipeline->settings.items[i].value);
    }
    free(pipeline->steps.items);
    free(pipeline->settings.items);
    text_list_free(&pipeline->facts.classes);
    free(pipeline->facts.vocabulary);
    free(pipeline->path);
    free(pipeline);
}

void pipeline_blame(const ocrprep_pipeline *pipeline, const step *culprit, int line, ocrprep_error *error)
{
    error_prefix(error, "%s:%d: step %d (%s)", pipeline->path, line, culprit->number, culprit->kind->name);
}

ocrprep_status pipeline_copy_steps(const ocrprep_pipeline *pipeline, size_t first, size_t end, bool fuse, buffer *log,
                                   step_list *steps, ocrprep_error *error)
{
    size_t count = end - first;
    *steps = (step_list){alloc_array(count, sizeof(step)), count, count};
    if (!steps->items)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        steps->items[i] = pipeline->steps.items[first + i];
    if (fuse)
        fuse_steps(steps, log);
    return OCRPREP_OK;
}

ocrprep_status pipeline_begin_plan(const ocrprep_pipeline *pipeline, int width, int height, plan *work,
                                   ocrprep_error *error)
{
    plan_begin(work, width, height, pipeline->input->channels, pipeline->input_type);
    if ((width < 1 || height < 1) && (width != 0 || height != 0))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "an image cannot be %d x %d", width, height);
    return work->terms.failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

ocrprep_status pipeline_lower(const ocrprep_pipeline *pipeline, const step_list *steps, plan *work,
                              ocrprep_error *error)
{
    for (work->step = 0; work->step < steps->count; work->step++) {
        const step *next = &steps->items[work->step];
        ocrprep_status status = step_lower(next, work, error);
        /* A term that could not be stored makes the sizes wrong, and so any complaint about them. */
        if (work->terms.failed)
            return FAIL_MEMORY(error);
        if (status != OCRPREP_OK) {
            pipeline_blame(pipeline, next, next->line, error);
            return status;
        }
    }
    return OCRPREP_OK;
}
