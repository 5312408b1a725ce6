/* The files of a user's model. */
#ifndef MODELS_ONNX_FILES_H
#define MODELS_ONNX_FILES_H

#include "models/onnx_model.h"

/* Sets the model's path, config and fingerprint, from a file or a folder that holds one model. */
ocrprep_status onnx_files_find(const char *given, onnx_model *model, ocrprep_error *error);

#endif
