/* Which steps and settings a detector model gets. From the bottom up, the layers are: the ready pipeline of the model's
 * family, the pipeline that the user names, and the model's own file. The caller's options lie above them all. */
#ifndef ENGINE_MODEL_PIPELINE_H
#define ENGINE_MODEL_PIPELINE_H

#include "engine/engine.h"
#include "ocrprep/pipeline.h"

/* Sets `engine->pipeline` and the settings, once the models are open. `*named` may be NULL; the caller frees what is
 * left there. */
ocrprep_status settle_pipeline(ocrprep_engine *engine, ocrprep_pipeline **named, ocrprep_error *error);

#endif
