/* Finding text and cutting it out. ocrprep_detect() is the whole chain; the stages further down give the same result.
 */
#ifndef OCRPREP_STAGES_H
#define OCRPREP_STAGES_H

#include "image.h"
#include "page.h"
#include "settings.h"

/* Settings, models and threads. Any number of threads may use one engine at once. */
typedef struct ocrprep_engine ocrprep_engine;

/* Copies `settings`, which may be NULL for the defaults, and loads the pipeline and the models that they name. */
OCRPREP_API ocrprep_status ocrprep_engine_new(const ocrprep_settings *settings, ocrprep_engine **engine,
                                              ocrprep_error *error);
OCRPREP_API void ocrprep_engine_free(ocrprep_engine *engine);

/* Adds the text regions of a grey or RGB image to an empty `page`, upright and in reading order. */
OCRPREP_API ocrprep_status ocrprep_detect(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                          ocrprep_error *error);

/* The same with a score map from elsewhere in place of the detector, as the setting "score-map" has it. `scores` covers
 * the whole page at any size. It holds floats from 0 to 1 or uint8, and any side but its height and width is 1. */
OCRPREP_API ocrprep_status ocrprep_detect_in_map(const ocrprep_engine *engine, ocrprep_view image,
                                                 const ocrprep_tensor *scores, ocrprep_page *page,
                                                 ocrprep_error *error);

/* How likely each pixel is to be text: float32 [height, width], which covers the whole page at the first scale, or at
 * the setting "scale". The caller frees *scores. */
OCRPREP_API ocrprep_status ocrprep_score_map(const ocrprep_engine *engine, ocrprep_view image, ocrprep_tensor **scores,
                                             ocrprep_error *error);

/* Post-handle: cuts each region that is not skipped into a straight image, which ocrprep_region_image() then gives. A
 * region that cannot be cut becomes skipped. */
OCRPREP_API ocrprep_status ocrprep_crop(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                        ocrprep_error *error);

/* Does ocrprep_crop(), and runs the models that the settings "classifier" and "recognizer" name on the crops. A region
 * that has a text keeps it, unless "reread" is set. */
OCRPREP_API ocrprep_status ocrprep_recognize(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                             ocrprep_error *error);

/*
 * The stages of ocrprep_detect(). The detector may have to run several times on one page, at scales that suit the text
 * which it has found so far. A look says what one run is to see.
 *
 *     ocrprep_search_new
 *     while ocrprep_search_next gives a look:
 *         ocrprep_detection_prehandle, ocrprep_run_detector, ocrprep_find_contours, ocrprep_dilate_polygons,
 *         ocrprep_resize_and_clip, ocrprep_search_add
 *     ocrprep_search_finish, ocrprep_turn_upright, ocrprep_order_regions
 */
typedef struct ocrprep_search ocrprep_search;     /* what the looks at one page have found so far */
typedef struct ocrprep_look ocrprep_look;         /* a part of the page, and the scale at which to see it */
typedef struct ocrprep_input ocrprep_input;       /* what the detector is given, and its way back to the page */
typedef struct ocrprep_maps ocrprep_maps;         /* how likely each pixel is to be text */
typedef struct ocrprep_polygons ocrprep_polygons; /* shapes with float corners, and their scores */

/* `image` and `page` must outlive the search. */
OCRPREP_API ocrprep_status ocrprep_search_new(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                              ocrprep_search **search, ocrprep_error *error);
/* NULL when the page needs no further look. The look is valid until the next call. */
OCRPREP_API const ocrprep_look *ocrprep_search_next(ocrprep_search *search);
/* Takes in what the latest look found, in the page's coordinates. */
OCRPREP_API ocrprep_status ocrprep_search_add(ocrprep_search *search, const ocrprep_polygons *polygons,
                                              ocrprep_error *error);
/* Refines the boxes by the table of passes (fitting them to the ink, scoring them with a second network, joining lines;
 * see the setting "skip-pass"), and adds them to the page with their margins. They may still be upside down. */
OCRPREP_API ocrprep_status ocrprep_search_finish(ocrprep_search *search, ocrprep_error *error);
OCRPREP_API void ocrprep_search_free(ocrprep_search *search);

OCRPREP_API ocrprep_status ocrprep_detection_prehandle(const ocrprep_engine *engine, const ocrprep_look *look,
                                                       ocrprep_input **input, ocrprep_error *error);
/* What the pre-handle made, which belongs to the input: an image for the built-in detector, or a tensor for a model.
 * The other is NULL. */
OCRPREP_API const ocrprep_image *ocrprep_input_image(const ocrprep_input *input);
OCRPREP_API const ocrprep_tensor *ocrprep_input_tensor(const ocrprep_input *input);
OCRPREP_API void ocrprep_input_free(ocrprep_input *input);

OCRPREP_API ocrprep_status ocrprep_run_detector(const ocrprep_engine *engine, const ocrprep_input *input,
                                                ocrprep_maps **maps, ocrprep_error *error);
/* In place of ocrprep_run_detector(), for a network of the caller's own: copies `scores`, which covers the input at any
 * size and is otherwise as for ocrprep_detect_in_map(). */
OCRPREP_API ocrprep_status ocrprep_maps_new(const ocrprep_input *input, const ocrprep_tensor *scores,
                                            ocrprep_maps **maps, ocrprep_error *error);
/* A copy of the probabilities, float32 [height, width], which the caller frees. */
OCRPREP_API ocrprep_status ocrprep_maps_scores(const ocrprep_maps *maps, ocrprep_tensor **scores, ocrprep_error *error);
/* From the maps' coordinates to the page's; in both, (0, 0) is the outer corner. */
OCRPREP_API ocrprep_point ocrprep_maps_to_page(const ocrprep_maps *maps, ocrprep_point point);
OCRPREP_API void ocrprep_maps_free(ocrprep_maps *maps);

/* The borders of the areas above the threshold, in the maps' pixels. */
OCRPREP_API ocrprep_status ocrprep_find_contours(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                                 ocrprep_polygons **polygons, ocrprep_error *error);
/* Scores each contour and grows it to the size of its text, in place. */
OCRPREP_API ocrprep_status ocrprep_dilate_polygons(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                                   ocrprep_polygons *polygons, ocrprep_error *error);
/* Takes the polygons from the maps' pixels to the page's, in place, and drops those that are off the page. */
OCRPREP_API ocrprep_status ocrprep_resize_and_clip(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                                   ocrprep_polygons *polygons, ocrprep_error *error);

OCRPREP_API size_t ocrprep_polygons_count(const ocrprep_polygons *polygons);
OCRPREP_API const ocrprep_point *ocrprep_polygons_points(const ocrprep_polygons *polygons, size_t index, size_t *count);
/* NaN before the polygons are dilated. */
OCRPREP_API float ocrprep_polygons_score(const ocrprep_polygons *polygons, size_t index);
OCRPREP_API void ocrprep_polygons_free(ocrprep_polygons *polygons);

/* Starts each region's corners at its text's own top left. */
OCRPREP_API ocrprep_status ocrprep_turn_upright(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                                ocrprep_error *error);
OCRPREP_API ocrprep_status ocrprep_order_regions(const ocrprep_engine *engine, ocrprep_page *page,
                                                 ocrprep_error *error);

#endif
