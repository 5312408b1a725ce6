/* From the settings to a detector and the options of the chain. */
#ifndef ENGINE_DETECTION_H
#define ENGINE_DETECTION_H

#include "engine/engine.h"

/* Whether shapes are made from the score map in a peer's way, by peers/chain.c, and not by detect/detect.c. */
static inline bool uses_peer_chain(const ocrprep_engine *engine)
{
    return engine->settings->shape.fit != FIT_KERNEL;
}

/* Makes `engine->finder`, once the models are open and the settings are final. */
ocrprep_status detection_open(ocrprep_engine *engine, ocrprep_error *error);

#endif
