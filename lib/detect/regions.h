/* From refined boxes to a page's regions, each with its margin. */
#ifndef DETECT_REGIONS_H
#define DETECT_REGIONS_H

#include "core/page.h"
#include "detect/text_page.h"

/* Adds the kept boxes and, with `keep_rejected`, the others as skipped regions. Without it, the near misses that no
 * kept box covers are counted in `low_scores`. Regions may still be upside down. */
ocrprep_status add_regions(text_page *found, ocrprep_page *page, ocrprep_error *error);

#endif
