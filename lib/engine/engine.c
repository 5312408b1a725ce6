#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>

#include "box_code_hash.h"
#include "core/os.h"
#include "engine/detection.h"
#include "engine/models.h"
#include "net/builtin.h"
#include "onnx/models/detector.h"
#include "pipeline/pipeline.h"
#include "pipeline/prehandle.h"

static bool pipeline_sets(const ocrprep_pipeline *pipeline, const char *name)
{
    for (size_t i = 0; pipeline && i < pipeline->settings.count; i++)
        if (strcmp(pipeline->settings.items[i].name, name) == 0)
            return true;
    return false;
}

/* Applies a pipeline's settings. If it has steps, it changes places with the engine's. */
static ocrprep_status lay_over(ocrprep_engine *engine, ocrprep_pipeline **layer, setting_rank rank,
                               ocrprep_error *error)
{
    if (!*layer)
        return OCRPREP_OK;
    TRY(pipeline_apply_settings(*layer, engine->settings, rank, error));
    if (!engine->pipeline || pipeline_has_steps(*layer)) {
        ocrprep_pipeline *below = engine->pipeline;
        engine->pipeline = *layer;
        *layer = below;
    }
    return OCRPREP_OK;
}

/* docTR's detectors find words and PP-OCR's find lines, and neither can be asked for the other. */
static ocrprep_status check_level(const ocrprep_settings *settings, ocrprep_error *error)
{
    bool finds_words = settings->shape.fit == FIT_DOCTR || settings->shape.fit == FIT_DOCTR_ROTATED;
    if (settings_rank(settings, "level") == RANK_CALLER && finds_words != (settings->search.level == LEVEL_WORD))
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "--level is %s, but such a model finds %s; the built-in detector finds both",
                    finds_words ? "line" : "word", finds_words ? "words" : "lines");
    return OCRPREP_OK;
}

/* The built-in detector's box rules do not suit another network. So unless the named pipeline is a whole profile, which
 * says how boxes are clipped, the ready one for the model lies under it. The model's inference.yml lies on top. */
static ocrprep_status settle_pipeline(ocrprep_engine *engine, ocrprep_pipeline **named, ocrprep_error *error)
{
    onnx_detector *detector = engine->detector;
    if (detector && !(pipeline_sets(*named, "clip") && pipeline_has_steps(*named))) {
        TRY(ocrprep_pipeline_load(onnx_detector_pipeline(detector), &engine->pipeline, error));
        TRY(pipeline_apply_settings(engine->pipeline, engine->settings, RANK_PIPELINE, error));
    }
    TRY(lay_over(engine, named, RANK_PIPELINE, error));
    if (!detector)
        return OCRPREP_OK;
    TRY(lay_over(engine, &detector->model->config, RANK_MODEL, error));
    TRY(check_level(engine->settings, error));
    return onnx_detector_check(detector, engine->pipeline, error);
}

static ocrprep_status engine_open(ocrprep_engine *engine, ocrprep_pipeline **named, ocrprep_error *error)
{
    const ocrprep_settings *settings = engine->settings;
    if (settings->search.pipeline) {
        TRY(ocrprep_pipeline_load(settings->search.pipeline, named, error));
        TRY(pipeline_apply_settings(*named, engine->settings, RANK_PIPELINE, error));
    }
    TRY(models_prepare(settings, error));
    TRY(builtin_open(settings->search.weights, &engine->builtin, error));
    engine->fingerprint = builtin_fingerprint(engine->builtin) ^ BOX_CODE_HASH;
    int jobs = settings->run.jobs > 0 ? settings->run.jobs : cpu_count();
    TRY(thread_pool_new(jobs, &engine->pool, error));
    TRY(models_open(engine, error));
    TRY(settle_pipeline(engine, named, error));
    return detection_open(engine, error);
}

ocrprep_status ocrprep_engine_new(const ocrprep_settings *settings, ocrprep_engine **engine, ocrprep_error *error)
{
    *engine = calloc(1, sizeof **engine);
    if (!*engine)
        return FAIL_MEMORY(error);
    ocrprep_pipeline *named = NULL;
    ocrprep_status status = settings_copy(settings, &(*engine)->settings, error);
    if (status == OCRPREP_OK)
        status = engine_open(*engine, &named, error);
    ocrprep_pipeline_free(named);
    if (status != OCRPREP_OK) {
        ocrprep_engine_free(*engine);
        *engine = NULL;
    }
    return status;
}

void ocrprep_engine_free(ocrprep_engine *engine)
{
    if (!engine)
        return;
    thread_pool_free(engine->pool);
    models_close(engine);
    free(engine->finder);
    builtin_free(engine->builtin);
    ocrprep_pipeline_free(engine->pipeline);
    ocrprep_settings_free(engine->settings);
    free(engine);
}
