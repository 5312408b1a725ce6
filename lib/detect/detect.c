/* The chain, made of the public stages alone. */
#include "core/error.h"
#include "engine/engine.h"
#include "onnx/models/detector.h"

static ocrprep_status take_look(const ocrprep_engine *engine, const ocrprep_look *look, ocrprep_search *search,
                                stopwatch *watch, ocrprep_error *error)
{
    ocrprep_input *input = NULL;
    ocrprep_maps *maps = NULL;
    ocrprep_polygons *polygons = NULL;
    onnx_detector_enter(engine->detector);
    ocrprep_status status = lap(watch, STAGE_PREHANDLE, ocrprep_detection_prehandle(engine, look, &input, error));
    if (status == OCRPREP_OK)
        status = lap(watch, STAGE_DETECTOR, ocrprep_run_detector(engine, input, &maps, error));
    ocrprep_input_free(input);
    onnx_detector_leave(engine->detector);
    if (status == OCRPREP_OK)
        status = ocrprep_find_contours(engine, maps, &polygons, error);
    if (status == OCRPREP_OK)
        status = ocrprep_dilate_polygons(engine, maps, polygons, error);
    if (status == OCRPREP_OK)
        status = lap(watch, STAGE_BOXES, ocrprep_resize_and_clip(engine, maps, polygons, error));
    ocrprep_maps_free(maps);
    if (status == OCRPREP_OK)
        status = lap(watch, STAGE_JOIN, ocrprep_search_add(search, polygons, error));
    ocrprep_polygons_free(polygons);
    return status;
}

ocrprep_status ocrprep_detect(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                              ocrprep_error *error)
{
    stopwatch watch = stopwatch_start(engine->profile);
    ocrprep_search *search;
    ocrprep_status status = ocrprep_search_new(engine, image, page, &search, error);
    for (const ocrprep_look *look; status == OCRPREP_OK && (look = ocrprep_search_next(search));)
        status = take_look(engine, look, search, &watch, error);
    if (status == OCRPREP_OK)
        status = lap(&watch, STAGE_JOIN, ocrprep_search_finish(search, error));
    ocrprep_search_free(search);
    TRY(status);
    TRY(lap(&watch, STAGE_UPRIGHT, ocrprep_turn_upright(engine, image, page, error)));
    return lap(&watch, STAGE_ORDER, ocrprep_order_regions(engine, page, error));
}
