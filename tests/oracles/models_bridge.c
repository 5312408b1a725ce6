/* Exports the running of one model, as ocrprep rewrites it, for test_model_rewrites.py. */
#include <string.h>

#include "onnx/rewrite/slim.h"
#include "onnx/runtime/model.h"

/* Fills `shape` and `values`, which must have room. Returns the number of dense blocks, or -1. */
OCRPREP_API int bridge_run(const char *path, model_kind kind, model_arithmetic arithmetic, int threads, float *input,
                           int64_t shape[4], float *values)
{
    ocrprep_tensor tensor = {input, OCRPREP_FLOAT32, 4, {shape[0], shape[1], shape[2], shape[3]}};
    tensor.count = (size_t)(shape[0] * shape[1] * shape[2] * shape[3]);
    const models_settings settings = {.provider = "cpu", .arithmetic = arithmetic};
    onnx_model *model;
    model_output output = {0};
    int blocks = -1;
    if (onnx_model_open(path, kind, &settings, threads, &model, NULL) == OCRPREP_OK &&
        onnx_model_run(model, &tensor, &output, NULL) == OCRPREP_OK) {
        size_t size = sizeof(float);
        for (int i = 0; i < output.form.rank; i++)
            size *= (size_t)(shape[i] = output.form.shape[i]);
        memcpy(values, output.values, size);
        blocks = (int)model->dense.blocks.count;
    }
    model_output_clear(&output);
    onnx_model_free(model);
    return blocks;
}

OCRPREP_API bool bridge_has_dense_kernels(void)
{
    return dense_kernels_for(cpu_level_in_use()) != NULL;
}

/* How many nodes of this type a detector has after its slimming; -1 if it is left alone. */
OCRPREP_API int bridge_count_nodes(const char *path, const char *type)
{
    onnx_graph graph = {0};
    int count = onnx_read(&graph, path) ? 0 : -1;
    if (count == 0) {
        onnx_slim(&graph);
        for (size_t i = 0; i < graph.net->n_node; i++)
            count += node_is(graph.net->node[i], type);
    }
    onnx_clear(&graph);
    return count;
}
