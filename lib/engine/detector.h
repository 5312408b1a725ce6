/* The detectors: an input in, score maps out. Each fills `maps`, which starts zeroed but for `to_page`. */
#ifndef ENGINE_DETECTOR_H
#define ENGINE_DETECTOR_H

#include "detect/look.h"
#include "engine/engine.h"

ocrprep_status detector_builtin(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps *maps,
                                ocrprep_error *error);
ocrprep_status detector_onnx(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps *maps,
                             ocrprep_error *error);
/* Reads the map that was made elsewhere for the input's page. */
ocrprep_status detector_score_map(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps *maps,
                                  ocrprep_error *error);

#endif
