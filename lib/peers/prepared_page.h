/* RapidOCR scales or pads some pages first, and then both detects and cuts on the result. Records still hold the
 * coordinates of the page itself. Under any other pipeline, the prepared page is the page. */
#ifndef PEERS_PREPARED_PAGE_H
#define PEERS_PREPARED_PAGE_H

#include "core/page.h"
#include "engine/engine.h"
#include "pipeline/prehandle.h"

typedef struct prepared_page {
    ocrprep_view view;
    ocrprep_image *pixels; /* NULL where the page stays as it is; the caller frees it */
    pipeline_map to_page;
} prepared_page;

/* A score map made elsewhere covers the page itself, and `--cut exact` cuts from it. */
ocrprep_status prepare_for_detection(const ocrprep_engine *engine, ocrprep_view image, prepared_page *prepared,
                                     ocrprep_error *error);
ocrprep_status prepare_for_crops(const ocrprep_engine *engine, ocrprep_view image, prepared_page *prepared,
                                 ocrprep_error *error);

/* Takes regions that were found on the prepared page to the page's coordinates. */
void prepared_regions_to_page(const prepared_page *prepared, clip_rule clip, ocrprep_page *page);
/* The way back, to the whole pixel at which the peer has that point. */
ocrprep_point point_on_prepared_page(const pipeline_map *to_page, ocrprep_point point);
/* crop_region() for a region in the page's coordinates. *turned says what crop_is_turned() does of it there. */
ocrprep_status prepared_crop(const crop_settings *settings, const prepared_page *prepared, const ocrprep_region *region,
                             ocrprep_image **crop, bool *turned, ocrprep_error *error);

#endif
