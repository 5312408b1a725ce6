/* All the models that the user names. */
#ifndef ENGINE_MODELS_H
#define ENGINE_MODELS_H

#include "engine/engine.h"
#include "read/builtin_recognizer.h"

static inline bool settings_name_readers(const ocrprep_settings *settings)
{
    return settings->models.classifier || settings->models.recognizers.count > 0;
}

/* Whether the classifier or a recogniser needs the regions' crops. */
bool models_take_crops(const ocrprep_engine *engine);

/* Refuses options that contradict each other, and opens ONNX Runtime if a model is named. That sets an environment
 * variable, so it comes before the engine's threads. */
ocrprep_status models_prepare(const ocrprep_settings *settings, ocrprep_error *error);
/* Opens them side by side, and adds them to the engine's fingerprint. */
ocrprep_status models_open(ocrprep_engine *engine, ocrprep_error *error);
void models_close(ocrprep_engine *engine);

#endif
