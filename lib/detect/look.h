/* One look at a page, and what the pre-handle makes of it. */
#ifndef DETECT_LOOK_H
#define DETECT_LOOK_H

#include "core/image.h"
#include "detect/score_maps.h"

typedef struct window {
    int x, y, width, height;
} window;

struct ocrprep_look {
    ocrprep_view page;
    const ocrprep_page *record;
    window part;  /* of the page */
    double scale; /* detector pixels to one page pixel; 0 leaves the size to the pipeline or the score map */
};

/* An image for the built-in detector, a tensor for a model, or neither for a score map. */
struct ocrprep_input {
    ocrprep_image *image;
    ocrprep_tensor *tensor;
    const ocrprep_page *record;
    page_mapping to_page;
};

#endif
