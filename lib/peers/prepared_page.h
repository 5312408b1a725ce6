/* RapidOCR scales or pads some pages first, and then both detects and cuts on the result. Records still hold the
 * coordinates of the page itself. Under any other pipeline, the prepared page is the page. */
#ifndef PEERS_PREPARED_PAGE_H
#define PEERS_PREPARED_PAGE_H

#include "core/page.h"
#include "detect/score_maps.h"
#include "pipeline/prehandle.h"

typedef struct prepared_page {
    ocrprep_view view;
    ocrprep_image *pixels; /* NULL where the page stays as it is; the caller frees it */
    pipeline_map to_page;
} prepared_page;

/* `steps` may be NULL, for a page that stays as it is. */
ocrprep_status prepare_page(const ocrprep_pipeline *steps, thread_pool *pool, ocrprep_view image,
                            prepared_page *prepared, ocrprep_error *error);

/* Extends a mapping to the prepared page, so that it leads on to the page itself. */
page_mapping mapping_past_preparation(const prepared_page *prepared, ocrprep_view page, page_mapping inner);
/* Takes regions that were found on the prepared page to the page's coordinates. */
void prepared_regions_to_page(const prepared_page *prepared, clip_rule clip, ocrprep_page *page);
/* The way back, to the whole pixel at which the peer has that point. */
ocrprep_point point_on_prepared_page(const pipeline_map *to_page, ocrprep_point point);

#endif
