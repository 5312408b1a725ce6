/* The loop over scales: it hands out what the detector is to see next, and gathers the boxes that come back. */
#ifndef DETECT_SCALES_SEARCH_H
#define DETECT_SCALES_SEARCH_H

#include "detect/options.h"
#include "detect/polygons.h"
#include "detect/scales/plan.h"

typedef struct scale_search {
    ocrprep_page *page;
    thread_pool *pool;
    ocrprep_look look; /* the latest that was handed out */
    scale_plan plan;
    size_t taken;      /* of the plan's steps */
    bool has_one_step; /* the scale is fixed, or is the detector's own choice */
    text_boxes found;
} scale_search;

/* The whole page at the first scale. */
ocrprep_look first_look(const detect_options *options, const text_detector *detector, ocrprep_view image,
                        const ocrprep_page *record);

/* The search needs search_free() even if this fails. It notes the page's size and scale in `page`. */
ocrprep_status search_start(scale_search *search, const detect_options *options, const text_detector *detector,
                            thread_pool *pool, ocrprep_view image, ocrprep_page *page, ocrprep_error *error);
/* NULL when the page needs no further step. */
const ocrprep_look *search_next(scale_search *search);
/* Takes in what the latest step found, in the page's coordinates, and plans more steps if the text needs them. */
ocrprep_status search_add(scale_search *search, const ocrprep_polygons *polygons, ocrprep_error *error);
void search_free(scale_search *search);

#endif
