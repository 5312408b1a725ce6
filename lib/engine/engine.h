#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "core/profile.h"
#include "core/threads.h"
#include "ocrprep/stages.h"
#include "settings/settings.h"

struct ocrprep_engine {
    ocrprep_settings *settings; /* the caller's, over the pipeline's */
    thread_pool *pool;
    struct ocrprep_pipeline *pipeline; /* NULL by default */
    struct text_finder *surveyor;      /* the built-in detector, where it tells a model its scale; else NULL */
    struct builtin *builtin;
    struct text_finder *finder;     /* the detector and the options that the settings ask for */
    struct onnx_detector *detector; /* NULL unless a model is named */
    struct classifier *classifier;  /* likewise */
    struct recognizer *recognizers; /* by language id */
    profile *profile;               /* NULL unless a batch keeps one */
    uint64_t fingerprint;           /* of the weights and the arithmetic */
};

#endif
