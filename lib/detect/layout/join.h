/* Joining the pieces of a row into lines or words. */
#ifndef DETECT_LAYOUT_JOIN_H
#define DETECT_LAYOUT_JOIN_H

#include "detect/layout/rows.h"

/* Sets `joins` for each gap that has a next piece. */
typedef ocrprep_status gap_decider(const piece_rows *rows, ocrprep_error *error);

/* Links the kept, straight boxes in rows, has their gaps decided, and merges the pieces that are to join. */
ocrprep_status join_pieces(text_page *page, gap_decider *decide, ocrprep_error *error);

#endif
