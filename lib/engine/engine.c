#include "engine/engine.h"

#include <stdlib.h>

#include "box_code_hash.h"
#include "core/os.h"
#include "engine/detection.h"
#include "engine/model_pipeline.h"
#include "engine/models.h"
#include "net/builtin.h"
#include "pipeline/prehandle.h"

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
    free(engine->surveyor);
    builtin_free(engine->builtin);
    ocrprep_pipeline_free(engine->pipeline);
    ocrprep_settings_free(engine->settings);
    free(engine);
}
