/* The crop stage, for callers that do not want a whole page's crops in memory at once. */
#ifndef ENGINE_CROP_PAGE_H
#define ENGINE_CROP_PAGE_H

#include "core/threads.h"
#include "ocrprep/stages.h"

/* ocrprep_crop(), which calls `then`, unless that is NULL, with each region's index as soon as it has its pixels. */
ocrprep_status crop_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, parallel_task *then,
                         void *context, ocrprep_error *error);

#endif
