/* From a page's pixels to its text regions. */
#ifndef DETECT_DETECT_H
#define DETECT_DETECT_H

#include "detect/finder.h"

/* The passes in the order in which they run, ending in a row with no name. */
extern const text_pass text_passes[];

/* The whole chain, for a grey or RGB image and an empty page. */
ocrprep_status detect_text(const text_finder *finder, ocrprep_view image, ocrprep_page *page, ocrprep_error *error);

/* Its middle: runs the passes over the boxes, which it takes, and adds them to the page as regions. */
ocrprep_status refine_to_regions(const text_finder *finder, ocrprep_view image, text_boxes *found, ocrprep_page *page,
                                 ocrprep_error *error);

#endif
