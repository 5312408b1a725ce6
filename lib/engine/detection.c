#include "engine/detection.h"

#include <stdlib.h>
#include <string.h>

#include "core/buffer.h"
#include "detect/detect.h"
#include "engine/score_map_file.h"
#include "onnx/models/detector.h"
#include "peers/prepared_page.h"

static ocrprep_status refuse_pass(const char *name, size_t length, ocrprep_error *error)
{
    buffer names = {0};
    for (const text_pass *pass = text_passes; pass->name; pass++)
        buffer_printf(&names, "%s%s", pass == text_passes ? "" : ", ", pass->name);
    ocrprep_status status = FAIL(error, OCRPREP_BAD_ARGUMENT, "--skip-pass: there is no pass '%.*s'; the passes are %s",
                                 (int)length, name, buffer_text(&names));
    buffer_free(&names);
    return status;
}

/* `names` has commas or spaces between them. */
static ocrprep_status skip_passes(const char *names, detect_options *options, ocrprep_error *error)
{
    for (const char *name = names + strspn(names, ", "); *name; name += strspn(name, ", ")) {
        size_t length = strcspn(name, ", ");
        int row = pass_row(text_passes, name, length);
        if (row < 0)
            return refuse_pass(name, length, error);
        options->skipped_passes |= 1U << row;
        name += length;
    }
    return OCRPREP_OK;
}

static ocrprep_status read_options(const ocrprep_settings *settings, detect_options *options, ocrprep_error *error)
{
    const search_settings *search = &settings->search;
    const shape_settings *shape = &settings->shape;
    *options = (detect_options){
        .level = search->level,
        .size = search->size,
        .scale = search->scale,
        .contours = shape->contours,
        .min_score = shape->min_score,
        .min_area = shape->min_area,
        .expand = shape->expand,
        /* The passes are tuned to the built-in network's maps and scores. */
        .skipped_passes = search->ink && !search->score_map && !settings->models.model ? 0 : ALL_PASSES,
        .margin = shape->margin,
        .clamps_corners = shape->clip != CLIP_KEEP,
        .outlines = settings->crop.mask,
        .keep_rejected = search->keep_rejected,
        .upright = search->upright,
        .order = search->order == ORDER_COLUMNS || search->order == ORDER_ROWS ? search->order : ORDER_NONE,
        .direction = search->direction,
    };
    for (size_t i = 0; i < search->skip_pass.count; i++)
        TRY(skip_passes(search->skip_pass.items[i], options, error));
    return search->verify ? OCRPREP_OK : skip_passes("verify", options, error);
}

/* A pipeline's steps as the pre-handle. The peers' chain has prepared the page already; ours works on the page itself,
 * so for it the steps that prepare the page are run here. */
static ocrprep_status prehandle_by_steps(const void *steps, const ocrprep_look *look, thread_pool *pool,
                                         ocrprep_input *input, ocrprep_error *error)
{
    const ocrprep_engine *engine = steps;
    prepared_page page;
    TRY(prepare_page(uses_peer_chain(engine) ? NULL : engine->pipeline, pool, look->page, &page, error));
    pipeline_map map;
    ocrprep_status status =
        engine->detector ? pipeline_detector_tensor(engine->pipeline, page.view, pool, &input->tensor, &map, error)
                         : pipeline_detector_image(engine->pipeline, page.view, pool, &input->image, &map, error);
    ocrprep_image_free(page.pixels);
    TRY(status);
    if (map.m[1] != 0 || map.m[3] != 0)
        return FAIL(error, OCRPREP_UNSUPPORTED, "a pipeline for detection cannot turn or shear the page");
    input->to_page =
        mapping_past_preparation(&page, look->page, (page_mapping){map.m[0], map.m[4], map.m[2], map.m[5]});
    return OCRPREP_OK;
}

static void choose_detector(const ocrprep_engine *engine, text_detector *detector)
{
    if (engine->settings->search.score_map) {
        *detector = score_map_file_detector(engine->settings->search.score_map);
        return;
    }
    if (engine->detector)
        *detector = onnx_text_detector(engine->detector);
    if (engine->detector && engine->detector->steps)
        return;
    if (engine->pipeline && pipeline_has_steps(engine->pipeline)) {
        detector->prehandle = prehandle_by_steps;
        detector->steps = engine;
        detector->sets_own_scale = true;
    }
}

/* The engine's own thresholds are the model's, so the survey takes the defaults. */
static ocrprep_status open_surveyor(ocrprep_engine *engine, ocrprep_error *error)
{
    ocrprep_settings *defaults;
    detect_options options;
    TRY(ocrprep_settings_new(&defaults, error));
    ocrprep_status status = read_options(defaults, &options, error);
    ocrprep_settings_free(defaults);
    TRY(status);
    options.upright = false;
    options.order = ORDER_NONE;
    engine->surveyor = malloc(sizeof *engine->surveyor);
    if (!engine->surveyor)
        return FAIL_MEMORY(error);
    *engine->surveyor = builtin_finder(engine->builtin, &options, engine->pool);
    return OCRPREP_OK;
}

ocrprep_status detection_open(ocrprep_engine *engine, ocrprep_error *error)
{
    detect_options options;
    TRY(read_options(engine->settings, &options, error));
    engine->finder = malloc(sizeof *engine->finder);
    if (!engine->finder)
        return FAIL_MEMORY(error);
    *engine->finder = builtin_finder(engine->builtin, &options, engine->pool);
    choose_detector(engine, &engine->finder->detector);
    return engine->detector && engine->detector->steps ? open_surveyor(engine, error) : OCRPREP_OK;
}
