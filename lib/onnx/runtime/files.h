/* The files of a user's model. */
#ifndef ONNX_RUNTIME_FILES_H
#define ONNX_RUNTIME_FILES_H

#include "onnx/runtime/model.h"

/* Sets the model's path, config and fingerprint, from a file or a folder that holds one model. */
ocrprep_status onnx_files_find(const char *given, onnx_model *model, ocrprep_error *error);

#endif
