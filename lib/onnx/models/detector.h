/* A detector that the user brings. */
#ifndef ONNX_MODELS_DETECTOR_H
#define ONNX_MODELS_DETECTOR_H

#include <semaphore.h>

#include "detect/detector.h"
#include "onnx/runtime/model.h"

typedef struct onnx_detector {
    onnx_model *model;
    sem_t turns; /* how many more pages may be in the model now */
} onnx_detector;

ocrprep_status onnx_detector_open(const models_settings *settings, int threads, onnx_detector **detector,
                                  ocrprep_error *error);
void onnx_detector_free(onnx_detector *detector);

/* The model as a detector, which takes a tensor. The caller gives it a pre-handle. */
text_detector onnx_text_detector(onnx_detector *detector);

/* The ready pipeline for a model like this one. */
const char *onnx_detector_pipeline(const onnx_detector *detector);
/* Refuses steps that do not make what the model takes. */
ocrprep_status onnx_detector_check(const onnx_detector *detector, const ocrprep_pipeline *steps, ocrprep_error *error);

#endif
