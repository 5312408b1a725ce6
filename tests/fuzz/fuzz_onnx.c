/* What we do to a user's ONNX file before ONNX Runtime sees it: rewriting it, and putting a pipeline in front of it. */
#include <stdlib.h>
#include <string.h>

#include "ocrprep/export.h"
#include "onnx/rewrite/dense.h"
#include "onnx/rewrite/slim.h"
#include "support/folders.h"

static void rewrite(const char *path)
{
    const dense_kernels *kernels = dense_kernels_for(cpu_level_in_use());
    onnx_graph graph = {0};
    dense_blocks blocks = {0};
    buffer file = {0};
    if (onnx_read(&graph, path)) {
        onnx_slim(&graph);
        if (kernels) {
            onnx_dense_convolutions(&graph, kernels, &blocks);
            onnx_dense_ending(&graph, kernels, &blocks);
        }
        onnx_write(&graph, &file, NULL);
    }
    buffer_free(&file);
    dense_blocks_free(&blocks);
    onnx_clear(&graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static ocrprep_pipeline *pipeline;
    if (!pipeline && ocrprep_pipeline_load("ppocr-det", &pipeline, NULL) != OCRPREP_OK)
        abort();
    const char *path = path_of_bytes(bytes, size);
    rewrite(path);
    const ocrprep_export_options options = {sizeof options, .model = path};
    ocrprep_pipeline_export(pipeline, &options, NULL, NULL, NULL);
    return 0;
}
