/* A detector turns part of a page into score maps. The built-in network, an ONNX model and a map that was made
 * elsewhere all stand behind this interface. */
#ifndef DETECT_DETECTOR_H
#define DETECT_DETECTOR_H

#include "core/image.h"
#include "core/threads.h"
#include "detect/choices.h"
#include "detect/score_maps.h"

typedef struct pixel_area {
    int x, y, width, height;
} pixel_area;

/* What one run of the detector is to see. */
struct ocrprep_look {
    ocrprep_view page;
    const ocrprep_page *record;
    pixel_area part; /* of the page */
    double scale;    /* detector pixels to one page pixel; 0 for a detector that sets its own scale */
};

/* The pre-handle fills in what its detector takes: an image, a tensor, or neither. */
struct ocrprep_input {
    ocrprep_image *image;
    ocrprep_tensor *tensor;
    const ocrprep_page *record;
    page_mapping to_page;
};

/* Fills in the input's image or tensor, and the scales and offsets of its `to_page`. */
typedef ocrprep_status prehandle_function(const void *steps, const ocrprep_look *look, thread_pool *pool,
                                          ocrprep_input *input, ocrprep_error *error);
/* Fills `maps`, which starts zeroed but for the input's `to_page`. With two levels, `text` gets the lines. */
typedef ocrprep_status network_function(void *network, const ocrprep_input *input, thread_pool *pool,
                                        ocrprep_maps *maps, ocrprep_error *error);

typedef struct text_detector {
    prehandle_function *prehandle; /* NULL if it needs no pixels */
    const void *steps;             /* the pre-handle's first argument */
    network_function *run;
    void *network; /* the first argument of `run`, `enter` and `leave` */
    /* Optional. They bracket the life of an input, so that a model can limit how many are in memory at once. */
    void (*enter)(void *network);
    void (*leave)(void *network);
    bool sets_own_scale; /* it sees the whole page once, at a size of its choice */
} text_detector;

ocrprep_status detector_prehandle(const text_detector *detector, const ocrprep_look *look, thread_pool *pool,
                                  ocrprep_input **input, ocrprep_error *error);
ocrprep_status detector_run(const text_detector *detector, const ocrprep_input *input, text_level level,
                            thread_pool *pool, ocrprep_maps **maps, ocrprep_error *error);

#endif
