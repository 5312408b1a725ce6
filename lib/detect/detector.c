#include "detect/detector.h"

#include <stdlib.h>

#include "core/error.h"

ocrprep_status detector_prehandle(const text_detector *detector, const ocrprep_look *look, thread_pool *pool,
                                  ocrprep_input **input, ocrprep_error *error)
{
    *input = NULL;
    ocrprep_input *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (ocrprep_input){.record = look->record, .to_page = {1, 1, 0, 0, look->page.width, look->page.height}};
    ocrprep_status status =
        detector->prehandle ? detector->prehandle(detector->steps, look, pool, made, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        *input = made;
    else
        ocrprep_input_free(made);
    return status;
}

ocrprep_status detector_run(const text_detector *detector, const ocrprep_input *input, text_level level,
                            thread_pool *pool, ocrprep_maps **maps, ocrprep_error *error)
{
    *maps = NULL;
    ocrprep_maps *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->to_page = input->to_page;
    ocrprep_status status = detector->run(detector->network, input, pool, made, error);
    if (status != OCRPREP_OK) {
        ocrprep_maps_free(made);
        return status;
    }
    if (level == LEVEL_WORD && made->other.logits)
        *made = maps_swapped(made);
    *maps = made;
    return OCRPREP_OK;
}

const ocrprep_image *ocrprep_input_image(const ocrprep_input *input)
{
    return input->image;
}

const ocrprep_tensor *ocrprep_input_tensor(const ocrprep_input *input)
{
    return input->tensor;
}

void ocrprep_input_free(ocrprep_input *input)
{
    if (!input)
        return;
    ocrprep_image_free(input->image);
    ocrprep_tensor_free(input->tensor);
    free(input);
}
