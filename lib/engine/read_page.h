#ifndef ENGINE_READ_PAGE_H
#define ENGINE_READ_PAGE_H

#include "engine/engine.h"

/* Runs the classifier and the recognisers, if any are named, on the regions that are not skipped. If
 * models_take_crops(), those must have been cut. A page that is read gets blocks and rows, and with `sort` its regions
 * are put in that order. Last, it skips those whose text scores too little. */
ocrprep_status read_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, bool sort,
                         ocrprep_error *error);

#endif
