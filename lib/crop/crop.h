/* The post-handle: cutting regions from the full-size pixels. A crop depends only on what the region's record holds. */
#ifndef CROP_CROP_H
#define CROP_CROP_H

#include "core/page.h"
#include "crop/settings.h"
#include "ocrprep/stages.h"

/* A region that cannot be cut is OCRPREP_BAD_DATA or OCRPREP_TOO_LARGE, with a message that says why. */
ocrprep_status crop_region(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                           ocrprep_image **crop, ocrprep_error *error);

/* Whether crop_region() turns this region's crop, which its record should then say with REGION_TURNED. */
bool crop_is_turned(const crop_settings *settings, const ocrprep_region *region);

typedef struct crop_size {
    double width, height; /* whole, and at least 1; not yet checked against any limit */
} crop_size;

/* As it is cut, before any turn or scaling. */
crop_size crop_cut_size(const crop_settings *settings, const ocrprep_region *region);
/* Refuses a size that is absurd for this page. */
ocrprep_status crop_check_size(ocrprep_view page, crop_size size, ocrprep_error *error);
/* As crop_region(), but sampled at this size, and never turned or scaled afterwards. */
ocrprep_status crop_region_at(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                              crop_size size, ocrprep_image **crop, ocrprep_error *error);

/* Where on the page a part of a crop lies. The crop was turned clockwise by `quarters` after it was cut, and the part
 * runs across it between two shares of its width. The corners are in the order of the region's. */
void crop_locate(const crop_settings *settings, const ocrprep_region *region, int quarters, float from, float to,
                 ocrprep_point corners[4]);

#endif
