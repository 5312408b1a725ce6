/* Hiding the neighbours that reach into a region's box. */
#ifndef CROP_MASK_H
#define CROP_MASK_H

#include "core/page.h"

typedef struct masked_part {
    ocrprep_image *pixels; /* the caller frees them */
    int left, top;         /* on the page */
} masked_part;

/* Copies the part of the page that the region's crop is made from, with all outside `mask` in the median colour of
 * what is inside. Ink covers less than half of a line, so that is its background. */
ocrprep_status mask_outside(ocrprep_view page, const ocrprep_region *region, const polygon *mask, masked_part *part,
                            ocrprep_error *error);

#endif
