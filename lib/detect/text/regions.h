/* From the boxes that the looks found to a page's regions. */
#ifndef DETECT_TEXT_REGIONS_H
#define DETECT_TEXT_REGIONS_H

#include "core/page.h"
#include "detect/text/boxes.h"
#include "engine/engine.h"

ocrprep_status text_regions(const ocrprep_engine *engine, ocrprep_view image, text_boxes *boxes, ocrprep_page *page,
                            ocrprep_error *error);

#endif
