/* The ONNX file around an exported graph: a new model, or the user's with the graph in front. */
#ifndef ONNX_EXPORT_MODEL_H
#define ONNX_EXPORT_MODEL_H

#include "onnx/export/graph.h"
#include "pipeline/plan.h"

#define MOST_OPSET 23

/* A model that is to be fed. */
typedef struct host_model {
    Onnx__ModelProto *proto;
    int opset;
    const Onnx__ValueInfoProto *input; /* its first that has no value of its own; a tensor */
    bool has_external_data;
} host_model;

/* Its messages do not name the file. Free the model even if this fails. */
ocrprep_status host_model_load(const char *path, host_model *host, ocrprep_error *error);
void host_model_free(host_model *host);
/* -1 if the model does not say. */
int host_model_input_rank(const host_model *host);
ocrprep_status host_model_check_input(const host_model *host, const plan_shape *given, ocrprep_error *error);

/* Appends the file's bytes. `output` is used only if no host was loaded. */
ocrprep_status export_pack(graph_builder *onnx, Onnx__ValueInfoProto *input, Onnx__ValueInfoProto *output,
                           const host_model *host, buffer *out, ocrprep_error *error);

#endif
