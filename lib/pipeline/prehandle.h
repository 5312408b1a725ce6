/* A pipeline as `detect` uses it: a source of settings, and the detection pre-handle. Pages are grey or RGB. */
#ifndef PIPELINE_PREHANDLE_H
#define PIPELINE_PREHANDLE_H

#include "core/threads.h"
#include "ocrprep/pipeline.h"
#include "pipeline/model_facts.h"
#include "settings/settings.h"

/* From a result's coordinates back to those of the view that it was made from; in both, (0, 0) is the outer corner.
 * x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5]. Only a warp makes m[1] or m[3] other than 0. */
typedef struct pipeline_map {
    double m[6];
} pipeline_map;

ocrprep_point pipeline_map_point(const pipeline_map *map, ocrprep_point point);

/* Sets what the sections `detect`, `crop` and `recognize` hold. */
ocrprep_status pipeline_apply_settings(const ocrprep_pipeline *pipeline, ocrprep_settings *settings, setting_rank rank,
                                       ocrprep_error *error);

bool pipeline_has_steps(const ocrprep_pipeline *pipeline);
const model_facts *pipeline_facts(const ocrprep_pipeline *pipeline);
/* Whether it scales a line to a height and pads it, as our own input to a recogniser does. */
bool pipeline_keeps_line_ratio(const ocrprep_pipeline *pipeline);

/* Leaves what a detector itself needs: the steps that make its samples from an image of any size, and the settings that
 * make shapes of its map. How a peer scales, limits, clips, orders and crops is dropped. If the steps ended in one
 * fixed size, `width` and `height` become that. */
void pipeline_keep_model_needs(ocrprep_pipeline *pipeline, int *width, int *height);

/* Runs the leading steps that prepare the page itself (rapidocr_page): both the detector's input and the crops come
 * from the result. *prepared is NULL, and the map the identity, where the page stays as it is. */
ocrprep_status pipeline_prepare_page(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                     ocrprep_image **prepared, pipeline_map *map, ocrprep_error *error);
/* The same map, without the pixels. */
ocrprep_status pipeline_page_map(const ocrprep_pipeline *pipeline, int width, int height, pipeline_map *map,
                                 ocrprep_error *error);

/* Both run the other steps on the prepared page. `pool` may be NULL. */

/* All of them, giving [1, channels, height, width] or, if no step permutes, [1, height, width, channels]. */
ocrprep_status pipeline_detector_tensor(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                        ocrprep_tensor **tensor, pipeline_map *map, ocrprep_error *error);
/* Only those that move pixels, giving an image with the page's own channels. */
ocrprep_status pipeline_detector_image(const ocrprep_pipeline *pipeline, ocrprep_view page, thread_pool *pool,
                                       ocrprep_image **image, pipeline_map *map, ocrprep_error *error);

#endif
