/* A second network looks at each doubtful box, enlarged and straight, and moves its score. */
#ifndef DETECT_TEXT_VERIFY_H
#define DETECT_TEXT_VERIFY_H

#include "detect/text/boxes.h"
#include "engine/engine.h"

/* Lowers the scores of icons, textures and typed rules, and raises those of near misses that are plainly text. */
ocrprep_status verify_boxes(const ocrprep_engine *engine, ocrprep_view page, bool is_document, text_boxes *boxes,
                            ocrprep_error *error);

#endif
