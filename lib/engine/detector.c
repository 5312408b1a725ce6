#include "engine/detector.h"

#include <stdlib.h>

#include "core/error.h"

ocrprep_status ocrprep_run_detector(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps **maps,
                                    ocrprep_error *error)
{
    *maps = calloc(1, sizeof **maps);
    if (!*maps)
        return FAIL_MEMORY(error);
    (*maps)->to_page = input->to_page;
    ocrprep_status status = engine->settings->search.score_map ? detector_score_map(engine, input, *maps, error)
                            : engine->detector                 ? detector_onnx(engine, input, *maps, error)
                                                               : detector_builtin(engine, input, *maps, error);
    if (status != OCRPREP_OK) {
        ocrprep_maps_free(*maps);
        *maps = NULL;
    }
    return status;
}
