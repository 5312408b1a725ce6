/* A user's ONNX model: one image tensor in, and the first of its outputs. Any number of threads may run it at once. */
#ifndef ONNX_RUNTIME_MODEL_H
#define ONNX_RUNTIME_MODEL_H

#include "ocrprep/pipeline.h"
#include "onnx/runtime/ort_dense.h"
#include "settings/models.h"

/* Each is the rank of its output. */
typedef enum model_kind { MODEL_CLASSIFIER = 2, MODEL_RECOGNIZER = 3, MODEL_DETECTOR = 4 } model_kind;

typedef struct onnx_model {
    char *path;
    model_kind kind;
    tensor_form input, output;
    ocrprep_pipeline *config; /* its inference.yml or config.json, or NULL */
    const char *config_name;  /* which of those */
    uint64_t fingerprint;     /* of its files and its arithmetic */
    bool on_cpu;
    size_t picked_from; /* if not 0: it gives the best of so many classes, as dense_block.h says, and not all of them */
    dense_operator dense;
    OrtSession *session;
    char *input_name, *output_name;
} onnx_model;

/* `path` is a file, or a folder that holds one. `threads` work on each run. A model of another kind is refused. */
ocrprep_status onnx_model_open(const char *path, model_kind kind, const models_settings *settings, int threads,
                               onnx_model **model, ocrprep_error *error);
void onnx_model_free(onnx_model *model);

/* *value is NULL if the model has no such key. The caller frees it. */
ocrprep_status onnx_model_metadata(const onnx_model *model, const char *key, char **value, ocrprep_error *error);

typedef struct model_output {
    tensor_form form; /* float32, of the rank that the model's kind has, with as many rows as the input */
    const float *values;
    OrtValue *owner;
} model_output;

ocrprep_status onnx_model_run(const onnx_model *model, const ocrprep_tensor *input, model_output *output,
                              ocrprep_error *error);
void model_output_clear(model_output *output);

#endif
