/* A CTC recogniser that the user brings. */
#ifndef ONNX_MODELS_RECOGNIZER_H
#define ONNX_MODELS_RECOGNIZER_H

#include "read/recognizer.h"
#include "settings/settings.h"

/* Opens the one for this language id. The caller frees its state, also when this fails. */
ocrprep_status onnx_recognizer_open(const ocrprep_settings *settings, size_t language, recognizer *opened,
                                    ocrprep_error *error);

#endif
