/* What we do to a user's ONNX file before ONNX Runtime sees it: slimming it, and putting a pipeline in front of it. */
#include <stdlib.h>
#include <string.h>

#include "models/onnx_slim.h"
#include "ocrprep/export.h"
#include "support/folders.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static ocrprep_pipeline *pipeline;
    if (!pipeline && ocrprep_pipeline_load("ppocr-det", &pipeline, NULL) != OCRPREP_OK)
        abort();
    const char *path = path_of_bytes(bytes, size);
    buffer slim = {0};
    onnx_slim(path, &slim, NULL);
    buffer_free(&slim);
    const ocrprep_export_options options = {sizeof options, .model = path};
    ocrprep_pipeline_export(pipeline, &options, NULL, NULL, NULL);
    return 0;
}
