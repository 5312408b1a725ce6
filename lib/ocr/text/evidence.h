/* Decides which boxes are text, by their ink, their page and the verifier. */
#ifndef OCR_TEXT_EVIDENCE_H
#define OCR_TEXT_EVIDENCE_H

#include "ocr/engine.h"
#include "ocr/text/boxes.h"

/* Sets each box's `score` and `rejected`, and drops the near misses that lie under a box of the index. */
ocrprep_status evidence_weigh(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes,
                              const bounds_index *index, ocrprep_error *error);

#endif
