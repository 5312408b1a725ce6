#include "onnx/models/classifier.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pipeline/prehandle.h"

/* What PP-OCR's orientation classifier takes, though its file does not say so. */
#define USUAL_HEIGHT 48
#define USUAL_WIDTH 192

static int input_width(const classifier *self)
{
    return self->lines.fixed_width > 0 ? self->lines.fixed_width : USUAL_WIDTH;
}

static const text_list *labels_of(const onnx_model *model)
{
    static const text_list none;
    return model->config ? &pipeline_facts(model->config)->classes : &none;
}

/* Whether a label, such as "180" or "180_degree", names this angle, in either direction. */
static bool names_angle(const char *label, long degrees)
{
    const char *digits = strpbrk(label, "0123456789");
    return digits && strtol(digits, NULL, 10) == degrees;
}

/* The class whose label names the angle, or -1. */
static int class_of_angle(const onnx_model *model, long degrees)
{
    const text_list *labels = labels_of(model);
    for (size_t i = 0; i < labels->count; i++)
        if (names_angle(labels->items[i], degrees))
            return (int)i;
    return -1;
}

static ocrprep_status check_labels(const line_model *lines, ocrprep_error *error)
{
    const onnx_model *model = lines->model;
    size_t labels = labels_of(model)->count;
    if (labels > 0 && labels != lines->class_count)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has %zu classes, but its %s names %zu", model->path,
                    lines->class_count, model->config_name, labels);
    if (labels == 4 && class_of_angle(model, 90) >= 0 && class_of_angle(model, 180) >= 0)
        return FAIL(error, OCRPREP_UNSUPPORTED,
                    "%s tells four quarter turns, and a classifier can tell only 0 from 180 degrees (leave it out: "
                    "sideways text is turned without it)",
                    model->path);
    return OCRPREP_OK;
}

static ocrprep_status choose_role(classifier *self, const models_settings *settings, ocrprep_error *error)
{
    const onnx_model *model = self->lines.model;
    size_t classes = self->lines.class_count, recognizers = settings->recognizers.count;
    bool may_tell_angle = labels_of(model)->count == 0 || class_of_angle(model, 180) >= 0;
    self->tells_language = settings->classify == CLASSIFY_AUTO ? recognizers > 1 || classes != 2 || !may_tell_angle
                                                               : settings->classify == CLASSIFY_LANGUAGE;
    if (!self->tells_language && classes != 2)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has %zu classes; for 0 and 180 degrees it needs 2", model->path,
                    classes);
    if (!self->tells_language && recognizers > 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%zu recognisers need a classifier of languages, not of the angle",
                    recognizers);
    if (self->tells_language && recognizers > 1 && recognizers != classes)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "%s tells %zu languages, but there are %zu recognisers (name one for each, in its classes' order)",
                    model->path, classes, recognizers);
    return OCRPREP_OK;
}

ocrprep_status classifier_open(classifier *self, const ocrprep_settings *settings, ocrprep_error *error)
{
    line_model *lines = &self->lines;
    TRY(onnx_model_open(settings->models.classifier, MODEL_CLASSIFIER, &settings->models, 1, &lines->model, error));
    TRY(line_model_init(lines, USUAL_HEIGHT, settings->recognize.batch_size, error));
    lines->rule = lines_unit_rule(lines->model->input.shape[1] == 1 ? TENSOR_GREY : TENSOR_BGR);
    if (lines->model->config && pipeline_has_steps(lines->model->config))
        lines->steps = lines->model->config;
    TRY(line_model_probe(lines, input_width(self), error));
    TRY(check_labels(lines, error));
    return choose_role(self, &settings->models, error);
}

ocrprep_status classifier_judge(classifier *self, thread_pool *pool, const text_line *lines, size_t count,
                                frame *verdicts, ocrprep_error *error)
{
    line_job *jobs = alloc_zeroed(count, sizeof *jobs);
    if (!jobs)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        jobs[i].pixels = lines[i].pixels;
        jobs[i].width = input_width(self);
    }
    ocrprep_status status = line_model_run(&self->lines, pool, jobs, count, error);
    bool lists_180_first = !self->tells_language && class_of_angle(self->lines.model, 180) == 0;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++) {
        verdicts[i] = jobs[i].frames[0];
        verdicts[i].class ^= lists_180_first;
    }
    line_jobs_free(jobs, count);
    return status;
}
