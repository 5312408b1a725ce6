#include "ocr/engine.h"

#include <stdlib.h>

#include "models/builtin.h"
#include "pipeline/prehandle.h"

static ocrprep_status engine_open(ocrprep_engine *engine, const ocrprep_settings *settings, ocrprep_error *error)
{
    TRY(settings_copy(settings, &engine->settings, error));
    const search_settings *search = &engine->settings->search;
    if (search->pipeline) {
        TRY(ocrprep_pipeline_load(search->pipeline, &engine->pipeline, error));
        TRY(pipeline_apply_settings(engine->pipeline, engine->settings, RANK_PIPELINE, error));
    }
    TRY(builtin_open(search->weights, &engine->builtin, error));
    engine->fingerprint = builtin_fingerprint(engine->builtin);
    int jobs = engine->settings->run.jobs;
    return thread_pool_new(jobs > 0 ? jobs : cpu_count(), &engine->pool, error);
}

ocrprep_status ocrprep_engine_new(const ocrprep_settings *settings, ocrprep_engine **engine, ocrprep_error *error)
{
    *engine = calloc(1, sizeof **engine);
    if (!*engine)
        return FAIL_MEMORY(error);
    ocrprep_status status = engine_open(*engine, settings, error);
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
    builtin_free(engine->builtin);
    ocrprep_pipeline_free(engine->pipeline);
    ocrprep_settings_free(engine->settings);
    free(engine);
}
