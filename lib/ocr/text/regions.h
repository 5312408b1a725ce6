/* From the boxes that the looks found to a page's regions. */
#ifndef OCR_TEXT_REGIONS_H
#define OCR_TEXT_REGIONS_H

#include "core/page.h"
#include "ocr/engine.h"
#include "ocr/text/boxes.h"

ocrprep_status text_regions(const ocrprep_engine *engine, ocrprep_view image, text_boxes *boxes, ocrprep_page *page,
                            ocrprep_error *error);

#endif
