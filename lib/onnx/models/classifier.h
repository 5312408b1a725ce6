/* A classifier that the user brings: it tells 0 from 180 degrees, or a line's language. */
#ifndef ONNX_MODELS_CLASSIFIER_H
#define ONNX_MODELS_CLASSIFIER_H

#include "onnx/models/line_model.h"
#include "settings/settings.h"

#define CLASS_UPSIDE_DOWN 1

typedef struct classifier {
    line_model lines;
    bool tells_language;
} classifier;

/* Opens it into a zeroed struct, whose `lines` the caller clears, also when this fails. */
ocrprep_status classifier_open(classifier *self, const ocrprep_settings *settings, ocrprep_error *error);
/* Fills in a verdict for each line. */
ocrprep_status classifier_judge(classifier *self, thread_pool *pool, const text_line *lines, size_t count,
                                frame *verdicts, ocrprep_error *error);

#endif
