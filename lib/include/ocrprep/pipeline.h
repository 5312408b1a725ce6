/* Preprocessing pipelines: steps from a YAML file, checked when they are loaded and run as one pass. */
#ifndef OCRPREP_PIPELINE_H
#define OCRPREP_PIPELINE_H

#include "image.h"

/* It never changes once loaded, so any number of threads may use it at once. */
typedef struct ocrprep_pipeline ocrprep_pipeline;

/* `source` is a ready pipeline's name, a pipeline file, a PaddleX inference.yml, or a folder that holds one. */
OCRPREP_API ocrprep_status ocrprep_pipeline_load(const char *source, ocrprep_pipeline **pipeline, ocrprep_error *error);
/* The same from text. `path` names it in messages, and files that it mentions are looked for beside `path`. */
OCRPREP_API ocrprep_status ocrprep_pipeline_parse(const char *text, size_t size, const char *path,
                                                  ocrprep_pipeline **pipeline, ocrprep_error *error);
OCRPREP_API void ocrprep_pipeline_free(ocrprep_pipeline *pipeline);

/* The ready pipelines' names, from index 0 until it returns NULL. */
OCRPREP_API const char *ocrprep_pipeline_ready_name(size_t index);

/* Flags of a run, joined with |. */
enum {
    OCRPREP_RUN_BGR = 1,     /* the view's channels are blue, green, red */
    OCRPREP_RUN_NO_FUSE = 2, /* each step runs alone over the whole image: slower, and the same bits */
    OCRPREP_RUN_PICTURE = 4, /* the result is for an image file: 8-bit grey or RGB, [height, width, channels] */
};

/* Runs the steps on a grey, RGB or RGBA view, which is first brought to the pipeline's `input`.
 * The caller frees *output; on failure it is NULL. */
OCRPREP_API ocrprep_status ocrprep_pipeline_run(const ocrprep_pipeline *pipeline, ocrprep_view view, unsigned flags,
                                                ocrprep_tensor **output, ocrprep_error *error);
/* The same on [height, width, channels] or [height, width], whose channels and type are already the pipeline's. */
OCRPREP_API ocrprep_status ocrprep_pipeline_run_tensor(const ocrprep_pipeline *pipeline, const ocrprep_tensor *input,
                                                       unsigned flags, ocrprep_tensor **output, ocrprep_error *error);

/* Moves points from the output back to an input of this size. In both, (0, 0) is the outer corner. */
OCRPREP_API ocrprep_status ocrprep_pipeline_map_back(const ocrprep_pipeline *pipeline, int width, int height,
                                                     ocrprep_point *points, size_t count, ocrprep_error *error);

/* For people: the steps, what was fused, and what runs, with each result's shape. The size may be 0 x 0 for "any".
 * It fails where a run with these flags would. The caller frees *text with ocrprep_free(). */
OCRPREP_API ocrprep_status ocrprep_pipeline_explain(const ocrprep_pipeline *pipeline, int width, int height,
                                                    unsigned flags, char **text, ocrprep_error *error);

#endif
