/* A pipeline as an ONNX model. */
#ifndef OCRPREP_EXPORT_H
#define OCRPREP_EXPORT_H

#include "pipeline.h"

/* Zero is each field's default. */
typedef struct ocrprep_export_options {
    size_t size;       /* sizeof(ocrprep_export_options): new fields go last */
    int opset;         /* 7 to 23. By default the model's; with no model, 13 or, if the steps need more, their least */
    int width, height; /* the input's size; by default the graph takes any */
    const char *model; /* an ONNX file, whose first input the pipeline is to feed */
} ocrprep_export_options;

/* Writes a graph whose input is [height, width, channels], with the channels and type that the pipeline names.
 * `options` may be NULL; with a NULL `path` everything is checked and nothing is written. Unless `report` is NULL, it
 * gets text for people, with each step's least opset, which the caller frees with ocrprep_free(). */
OCRPREP_API ocrprep_status ocrprep_pipeline_export(const ocrprep_pipeline *pipeline,
                                                   const ocrprep_export_options *options, const char *path,
                                                   char **report, ocrprep_error *error);

#endif
