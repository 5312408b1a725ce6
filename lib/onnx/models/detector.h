/* A detector that the user brings. */
#ifndef ONNX_MODELS_DETECTOR_H
#define ONNX_MODELS_DETECTOR_H

#include <semaphore.h>

#include "detect/detector.h"
#include "onnx/models/tiles.h"
#include "onnx/runtime/model.h"

typedef struct onnx_detector {
    onnx_model *model;
    sem_t turns;                   /* how many more pages may be in the model now */
    const ocrprep_pipeline *steps; /* that make each tile's tensor; NULL if it gets the whole page as one */
    tile_size tile;
} onnx_detector;

ocrprep_status onnx_detector_open(const models_settings *settings, int threads, onnx_detector **detector,
                                  ocrprep_error *error);
void onnx_detector_free(onnx_detector *detector);

/* From now on the model takes images of any size, in tiles. `steps` move no pixels. `stated` is the tiles' size, where
 * the model's own shape leaves that open. */
void onnx_detector_use_tiles(onnx_detector *detector, const ocrprep_pipeline *steps, tile_size stated);
/* The model as a detector. Without tiles it takes a tensor, and the caller gives it a pre-handle. */
text_detector onnx_text_detector(onnx_detector *detector);

/* The ready pipeline for a model like this one. */
const char *onnx_detector_pipeline(const onnx_detector *detector);
/* The threshold that the name of the model's file calls for, or NULL. */
const char *onnx_detector_threshold(const onnx_detector *detector);
/* Refuses steps that do not make what the model takes. */
ocrprep_status onnx_detector_check(const onnx_detector *detector, const ocrprep_pipeline *steps, ocrprep_error *error);

#endif
