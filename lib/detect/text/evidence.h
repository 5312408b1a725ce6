/* Decides which boxes are text, by their ink, their page and the verifier. */
#ifndef DETECT_TEXT_EVIDENCE_H
#define DETECT_TEXT_EVIDENCE_H

#include "detect/text/boxes.h"
#include "engine/engine.h"

/* Sets each box's `score` and `rejected`, and drops the near misses that lie under a box of the index. */
ocrprep_status evidence_weigh(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes,
                              const bounds_index *index, ocrprep_error *error);

#endif
