/* What the public ways to run a pipeline share with the detection pre-handle. */
#ifndef PIPELINE_RUN_H
#define PIPELINE_RUN_H

#include "pipeline/execute.h"
#include "pipeline/pipeline.h"
#include "pipeline/prehandle.h"

enum { RUN_FLAGS = OCRPREP_RUN_BGR | OCRPREP_RUN_NO_FUSE | OCRPREP_RUN_PICTURE };

/* Begins a plan on a view, and brings its channels to the pipeline's `input`. Free the plan even if this fails. */
ocrprep_status plan_begin_on_view(plan *work, const ocrprep_pipeline *pipeline, ocrprep_view view, channel_order order,
                                  ocrprep_error *error);
/* Adds steps [first, end). */
ocrprep_status plan_add_steps(plan *work, const ocrprep_pipeline *pipeline, size_t first, size_t end, bool fuse,
                              ocrprep_error *error);
/* For an image file, which takes the result to be in the order of `input`, as OpenCV's imread and imwrite would. */
ocrprep_status plan_end_as_picture(plan *work, const ocrprep_pipeline *pipeline, ocrprep_error *error);
/* Of a plan whose sizes are known. */
pipeline_map plan_map(const plan *work);

static inline rows rows_of_view(ocrprep_view view)
{
    return (rows){(uint8_t *)view.pixels, view.stride};
}

#endif
