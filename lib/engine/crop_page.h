/* The crop stage, for callers that do not want a whole page's crops in memory at once. */
#ifndef ENGINE_CROP_PAGE_H
#define ENGINE_CROP_PAGE_H

#include "engine/engine.h"
#include "peers/prepared_page.h"

/* ocrprep_crop(), which calls `then`, unless that is NULL, with each region's index as soon as it has its pixels. */
ocrprep_status crop_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, parallel_task *then,
                         void *context, ocrprep_error *error);

/* The page that crops are cut from: with `--cut exact`, always the page itself. */
ocrprep_status prepare_for_crops(const ocrprep_engine *engine, ocrprep_view image, prepared_page *prepared,
                                 ocrprep_error *error);
/* crop_region() for a region in the page's coordinates. *turned says what crop_is_turned() does of it there. */
ocrprep_status prepared_crop(const crop_settings *settings, const prepared_page *prepared, const ocrprep_region *region,
                             ocrprep_image **crop, bool *turned, ocrprep_error *error);

#endif
