/* Any text as a pipeline: loads it, explains it, exports it, and checks that fusing changes no bit. */
#include <stdlib.h>
#include <string.h>

#include "ocrprep/export.h"
#include "pipeline/run.h"

enum { WIDTH = 37, HEIGHT = 41 };

/* Large results are valid, and only slow. */
static bool stays_small(const ocrprep_pipeline *pipeline)
{
    plan work;
    bool small = pipeline_begin_plan(pipeline, WIDTH, HEIGHT, &work, NULL) == OCRPREP_OK &&
                 pipeline_lower(pipeline, &pipeline->steps, &work, NULL) == OCRPREP_OK;
    for (size_t i = 0; small && i < work.operations.count; i++) {
        const plan_shape *result = &work.operations.items[i].result;
        small = shape_width(result) <= 256 && shape_height(result) <= 256;
    }
    plan_free(&work);
    return small;
}

static void run_both_ways(const ocrprep_pipeline *pipeline)
{
    uint8_t pixels[HEIGHT * WIDTH * 3];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 7);
    ocrprep_view view = {pixels, WIDTH, HEIGHT, 3, WIDTH * 3};
    ocrprep_tensor *fused, *unfused;
    ocrprep_pipeline_run(pipeline, view, 0, &fused, NULL);
    ocrprep_pipeline_run(pipeline, view, OCRPREP_RUN_NO_FUSE, &unfused, NULL);
    if (!fused != !unfused ||
        (fused && memcmp(fused->data, unfused->data, fused->count * ocrprep_type_size(fused->type)) != 0))
        abort();
    ocrprep_tensor_free(fused);
    ocrprep_tensor_free(unfused);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* That step opens whatever file it names. */
    if (memmem(data, size, "mean_image", strlen("mean_image")))
        return 0;
    ocrprep_error error;
    ocrprep_pipeline *pipeline;
    if (ocrprep_pipeline_parse((const char *)data, size, "fuzz.yaml", &pipeline, &error) != OCRPREP_OK)
        return 0;
    char *text;
    ocrprep_pipeline_explain(pipeline, 0, 0, 0, &text, &error);
    ocrprep_free(text);
    ocrprep_pipeline_export(pipeline, NULL, NULL, NULL, &error);
    if (stays_small(pipeline))
        run_both_ways(pipeline);
    ocrprep_pipeline_free(pipeline);
    return 0;
}
