/* For those who want to watch the chain at work. The chain itself writes no files. */
#ifndef DETECT_TRACER_H
#define DETECT_TRACER_H

#include "detect/detector.h"
#include "detect/text_box.h"

/* Either function may be NULL. A failure of one fails the page. */
typedef struct tracer {
    /* After each run of the detector. */
    ocrprep_status (*maps)(void *self, const ocrprep_look *look, const ocrprep_maps *maps, ocrprep_error *error);
    /* Before the passes, and after each, while the boxes that it removed are still in the list. */
    ocrprep_status (*boxes)(void *self, const struct text_pass *pass, double seconds, const text_boxes *boxes,
                            ocrprep_error *error);
    void *self;
} tracer;

#endif
