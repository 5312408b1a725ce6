#include "pipeline/prehandle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pipeline/fuse.h"
#include "pipeline/run.h"

ocrprep_status pipeline_apply_settings(const ocrprep_pipeline *pipeline, ocrprep_settings *settings, setting_rank rank,
                                       ocrprep_error *error)
{
    for (size_t i = 0; i < pipeline->settings.count; i++) {
        const pipeline_setting *entry = &pipeline->settings.items[i];
        ocrprep_status status = settings_set(settings, entry->section, entry->name, entry->value, rank, error);
        if (status != OCRPREP_OK) {
            error_prefix(error, "%s:%d: %s", pipeline->path, entry->line, entry->section);
            return status;
        }
    }
    return OCRPREP_OK;
}

bool pipeline_has_steps(const ocrprep_pipeline *pipeline)
{
    return pipeline->steps.count > 0;
}

const model_facts *pipeline_facts(const ocrprep_pipeline *pipeline)
{
    return &pipeline->facts;
}

bool pipeline_keeps_line_ratio(const ocrprep_pipeline *pipeline)
{
    return pipeline->facts.is_doctr || !pipeline_has_steps(pipeline) ||
           pipeline->steps.items[0].kind == step_kind_named("rec_resize");
}

static bool is_model_need(const pipeline_setting *entry)
{
    static const char *const habits[] = {"max-candidates", "max_candidates", "clip", "upright", "order"};
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strcmp(entry->name, habits[i]) == 0)
            return false;
    return strcmp(entry->section, "detect") == 0;
}

void pipeline_keep_model_needs(ocrprep_pipeline *pipeline, int *width, int *height)
{
    size_t kept = 0;
    for (const step *next = pipeline->steps.items; next < pipeline->steps.items + pipeline->steps.count; next++) {
        const step_values *v = &next->values;
        if (next->kind->role != ROLE_SPATIAL) {
            pipeline->steps.items[kept++] = *next;
        } else if (v->image_shape.count == 2 && !v->keep_ratio) {
            *height = (int)v->image_shape.at[0];
            *width = (int)v->image_shape.at[1];
        } else if (v->width > 0 && v->height > 0) {
            *height = v->height;
            *width = v->width;
        }
    }
    pipeline->steps.count = kept;
    kept = 0;
    for (size_t i = 0; i < pipeline->settings.count; i++) {
        pipeline_setting entry = pipeline->settings.items[i];
        if (is_model_need(&entry)) {
            pipeline->settings.items[kept++] = entry;
        } else {
            free(entry.name);
            free(entry.value);
        }
    }
    pipeline->settings.count = kept;
}

static size_t page_step_count(const ocrprep_pipeline *pipeline)
{
    size_t count = 0;
    while (count < pipeline->steps.count && pipeline->steps.items[count].kind->prepares_page)
        count++;
    return count;
}

static ocrprep_status run_to_image(const plan *work, ocrprep_view page, thread_pool *pool, ocrprep_image **image,
                                   ocrprep_error *error)
{
    ocrprep_tensor *tensor;
    TRY(plan_run_tiled(work, rows_of_view(page), pool, &tensor, error));
    uint8_t *pixels = tensor->data;
    tensor->data = NULL;
    ocrprep_tensor_free(tensor);
    plan_shape result = plan_result(work);
    return image_adopt(pixels, shape_width(&result), shape_height(&result), result.channels, image, error);
}

ocrprep_status pipeline_prepare_page(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                     ocrprep_image **prepared, pipeline_map *map, ocrprep_error *error)
{
    *prepared = NULL;
    TRY(view_check(page, error));
    plan work;
    plan_begin(&work, page.width, page.height, page.channels, OCRPREP_UINT8);
    ocrprep_status status = plan_add_steps(&work, pipeline, 0, page_step_count(pipeline), false, error);
    *map = plan_map(&work);
    if (status == OCRPREP_OK && work.operations.count > 0)
        status = run_to_image(&work, page, pool, prepared, error);
    plan_free(&work);
    return status;
}

ocrprep_status pipeline_page_map(const ocrprep_pipeline *pipeline, int width, int height, pipeline_map *map,
                                 ocrprep_error *error)
{
    plan work;
    plan_begin(&work, width, height, 1, OCRPREP_UINT8);
    ocrprep_status status = plan_add_steps(&work, pipeline, 0, page_step_count(pipeline), false, error);
    *map = plan_map(&work);
    plan_free(&work);
    return status;
}

/* The caller frees the plan, also when this fails. */
static ocrprep_status plan_for_detector(plan *work, const ocrprep_pipeline *pipeline, ocrprep_view page,
                                        pipeline_map *map, ocrprep_error *error)
{
    TRY(plan_begin_on_view(work, pipeline, page, ORDER_RGB, error));
    TRY(plan_add_steps(work, pipeline, page_step_count(pipeline), pipeline->steps.count, true, error));
    plan_shape result = plan_result(work);
    if (result.reduced_rank > 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s ends in indexes, and a detector needs an image", pipeline->path);
    *map = plan_map(work);
    return result.batched ? OCRPREP_OK : plan_batch(work, error);
}

ocrprep_status pipeline_detector_tensor(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                        ocrprep_tensor **tensor, pipeline_map *map, ocrprep_error *error)
{
    *tensor = NULL;
    plan work;
    ocrprep_status status = plan_for_detector(&work, pipeline, page, map, error);
    if (status == OCRPREP_OK) {
        fuse_input_channels(&work);
        status = plan_run_tiled(&work, rows_of_view(page), pool, tensor, error);
    }
    plan_free(&work);
    return status;
}

/* What the steps so far have done to a grey level, taken over all channels: it is now level x gain + offset. */
typedef struct tone {
    double gain, offset;
} tone;

static tone tone_after(tone before, const normalize_rule *rule)
{
    tone after = {0};
    for (int c = 0; c < rule->channels; c++) {
        after.gain += before.gain * rule->alpha[c] / rule->channels;
        after.offset += (before.offset * rule->alpha[c] + rule->beta[c]) / rule->channels;
    }
    return after;
}

static void fill_as_grey(double fill[4], int channels, tone current)
{
    double mean = 0;
    for (int c = 0; c < channels; c++)
        mean += fill[c] / channels;
    double level = fmin(fmax(rint((mean - current.offset) / current.gain), 0), 255);
    for (int c = 0; c < 4; c++)
        fill[c] = level;
}

/* Leaves the operations that move pixels, now on the input's own channels. A fill becomes the grey that it stood for.
 */
static void keep_geometry(plan *work)
{
    tone current = {1, 0};
    size_t kept = 0;
    for (size_t i = 0; i < work->operations.count; i++) {
        operation next = work->operations.items[i];
        if (next.kind == OP_NORMALIZE)
            current = tone_after(current, &next.rule);
        if (next.kind == OP_PAD || next.kind == OP_WARP)
            fill_as_grey(next.kind == OP_PAD ? next.frame.fill : next.warp.options.fill, next.result.channels, current);
        else if (next.kind != OP_RESIZE && next.kind != OP_CROP)
            continue;
        next.result = (plan_shape){next.result.size, work->input.channels, OCRPREP_UINT8};
        work->operations.items[kept++] = next;
    }
    work->operations.count = kept;
}

ocrprep_status pipeline_detector_image(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                       ocrprep_image **image, pipeline_map *map, ocrprep_error *error)
{
    *image = NULL;
    plan work;
    ocrprep_status status = plan_for_detector(&work, pipeline, page, map, error);
    if (status == OCRPREP_OK) {
        keep_geometry(&work);
        status = run_to_image(&work, page, pool, image, error);
    }
    plan_free(&work);
    return status;
}
