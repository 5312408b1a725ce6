/* Finding a pipeline, reading it and checking it. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "pipeline/prehandle.h"
#include "pipeline/reader.h"

/* PP-OCR's largest dictionary takes about 150 kB. */
#define MAX_FILE_SIZE (2 << 20)

static const struct {
    const char *name, *text;
} ready[] = {
#include "ready_pipelines.inc"
};

const char *ocrprep_pipeline_ready_name(size_t index)
{
    return index < COUNT_OF(ready) ? ready[index].name : NULL;
}

static ocrprep_status read_text(ocrprep_pipeline *pipeline, const char *text, size_t size, ocrprep_error *error)
{
    if (size > MAX_FILE_SIZE)
        return FAIL(error, OCRPREP_TOO_LARGE, "%s: a pipeline has at most %d bytes", pipeline->path, MAX_FILE_SIZE);
    reader self = {.pipeline = pipeline, .error = error};
    TRY(reader_open(&self, text, size));
    const yaml_node_t *root = yaml_document_get_root_node(&self.document);
    ocrprep_status status;
    if (node_is_null(root))
        status = FAIL(error, OCRPREP_BAD_ARGUMENT, "%s: the pipeline is empty", pipeline->path);
    else if (is_paddlex_file(&self, root))
        status = read_paddlex_file(&self, root);
    else if (is_doctr_file(&self, root))
        status = read_doctr_file(&self, root);
    else
        status = read_pipeline_file(&self, root);
    yaml_document_delete(&self.document);
    return status;
}

/* With the size left open, this finds every fault that does not depend on it. */
static ocrprep_status check_steps(ocrprep_pipeline *pipeline, ocrprep_error *error)
{
    plan work;
    ocrprep_status status = pipeline_begin_plan(pipeline, 0, 0, &work, error);
    if (status == OCRPREP_OK)
        status = pipeline_lower(pipeline, &pipeline->steps, &work, error);
    plan_free(&work);
    return status;
}

static ocrprep_status check_settings(const ocrprep_pipeline *pipeline, ocrprep_error *error)
{
    ocrprep_settings *trial;
    TRY(ocrprep_settings_new(&trial, error));
    ocrprep_status status = pipeline_apply_settings(pipeline, trial, RANK_PIPELINE, error);
    ocrprep_settings_free(trial);
    return status;
}

static ocrprep_status fill(ocrprep_pipeline *pipeline, const char *text, size_t size, const char *path,
                           ocrprep_error *error)
{
    *pipeline = (ocrprep_pipeline){.input = channel_set_named("rgb"), .input_type = OCRPREP_UINT8};
    TRY(text_replace(&pipeline->path, path ? path : "pipeline", error));
    TRY(read_text(pipeline, text ? text : "", size, error));
    TRY(check_steps(pipeline, error));
    return check_settings(pipeline, error);
}

ocrprep_status ocrprep_pipeline_parse(const char *text, size_t size, const char *path, ocrprep_pipeline **pipeline,
                                      ocrprep_error *error)
{
    *pipeline = malloc(sizeof **pipeline);
    ocrprep_status status = *pipeline ? fill(*pipeline, text, size, path, error) : FAIL_MEMORY(error);
    if (status != OCRPREP_OK) {
        ocrprep_pipeline_free(*pipeline);
        *pipeline = NULL;
    }
    return status;
}

static ocrprep_status refuse_name(const char *name, ocrprep_error *error)
{
    suggestion nearest = {.typed = name};
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(ready); i++) {
        suggestion_offer(&nearest, ready[i].name);
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", ready[i].name);
    }
    if (nearest.best)
        error_set(error, OCRPREP_BAD_ARGUMENT, "no pipeline or file is named '%s'; did you mean '%s'?", name,
                  nearest.best);
    else
        error_set(error, OCRPREP_BAD_ARGUMENT, "no pipeline or file is named '%s'; the ready ones are %s", name,
                  buffer_text(&names));
    buffer_free(&names);
    return OCRPREP_BAD_ARGUMENT;
}

static ocrprep_status load_file(const char *path, ocrprep_pipeline **pipeline, ocrprep_error *error)
{
    buffer text = {0};
    ocrprep_status status = text_file_read(path, NULL, MAX_FILE_SIZE, &text, error);
    if (status == OCRPREP_OK)
        status = ocrprep_pipeline_parse(buffer_text(&text), text.size, path, pipeline, error);
    else
        error_prefix(error, "%s", path);
    buffer_free(&text);
    return status;
}

ocrprep_status ocrprep_pipeline_load(const char *source, ocrprep_pipeline **pipeline, ocrprep_error *error)
{
    *pipeline = NULL;
    for (size_t i = 0; i < COUNT_OF(ready); i++)
        if (strcmp(source, ready[i].name) == 0)
            return ocrprep_pipeline_parse(ready[i].text, strlen(ready[i].text), source, pipeline, error);
    if (!strchr(source, '/') && access(source, F_OK) != 0)
        return refuse_name(source, error);
    if (!path_is_folder(source))
        return load_file(source, pipeline, error);
    char *path = path_join(source, "inference.yml");
    ocrprep_status status = path ? load_file(path, pipeline, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}
