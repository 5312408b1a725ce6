/* --long-lines cut: lines whose texts are past --max-length become several regions, parted at spaces. */
#ifndef DATASET_PAGE_LONG_LINES_H
#define DATASET_PAGE_LONG_LINES_H

#include "core/page.h"
#include "engine/engine.h"

/* The pieces take their line's place, in reading order, and have no crops yet. A line is cut only where the places of
 * its words are known: they came with its text, or the built-in reader finds the same words. Other lines stay whole. */
ocrprep_status cut_long_lines(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                              ocrprep_error *error);

#endif
