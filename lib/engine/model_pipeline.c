#include "engine/model_pipeline.h"

#include <string.h>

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

static ocrprep_status check_scale(const ocrprep_engine *engine, ocrprep_error *error)
{
    static const char *const names[] = {"scale", "size"};
    for (size_t i = 0; !engine->detector->steps && i < 2; i++)
        if (settings_rank(engine->settings, names[i]) == RANK_CALLER)
            return FAIL(error, OCRPREP_BAD_ARGUMENT,
                        "--%s does not go with --model and a pipeline that makes its input", names[i]);
    return OCRPREP_OK;
}

/* A model needs its family's way from a map to boxes, but not that program's losses, such as shrinking every page to
 * one size. Those apply only if the named pipeline is a peer's whole profile, which has steps and says how boxes are
 * clipped. */
static ocrprep_status lay_for_model(ocrprep_engine *engine, ocrprep_pipeline **named, ocrprep_error *error)
{
    onnx_detector *detector = engine->detector;
    ocrprep_pipeline **config = &detector->model->config;
    const char *family = onnx_detector_pipeline(detector), *threshold = onnx_detector_threshold(detector);
    bool names_steps = *named && pipeline_has_steps(*named), names_peer = names_steps && pipeline_sets(*named, "clip");
    bool is_sized = names_peer || (names_steps && !(*config && pipeline_has_steps(*config)));
    tile_size stated = {0};
    if (!names_peer) {
        TRY(ocrprep_pipeline_load(family, &engine->pipeline, error));
        pipeline_keep_model_needs(engine->pipeline, &stated.width, &stated.height);
        TRY(pipeline_apply_settings(engine->pipeline, engine->settings, RANK_PIPELINE, error));
        if (*config)
            pipeline_keep_model_needs(*config, &stated.width, &stated.height);
    }
    TRY(lay_over(engine, named, RANK_PIPELINE, error));
    if (threshold)
        TRY(settings_set(engine->settings, "detect", "threshold", threshold, RANK_MODEL, error));
    TRY(lay_over(engine, config, RANK_MODEL, error));
    if (!is_sized)
        onnx_detector_use_tiles(detector, engine->pipeline, stated);
    return OCRPREP_OK;
}

ocrprep_status settle_pipeline(ocrprep_engine *engine, ocrprep_pipeline **named, ocrprep_error *error)
{
    if (!engine->detector)
        return lay_over(engine, named, RANK_PIPELINE, error);
    TRY(lay_for_model(engine, named, error));
    TRY(check_level(engine->settings, error));
    TRY(check_scale(engine, error));
    return onnx_detector_check(engine->detector, engine->pipeline, error);
}
