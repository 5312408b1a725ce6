/* The network says where text is; on a plain ground the ink itself says exactly where it ends. */
#ifndef DETECT_TEXT_INK_H
#define DETECT_TEXT_INK_H

#include "detect/text/boxes.h"
#include "engine/engine.h"

#define PIECE_GAP 0.45f /* a line is cut at gaps of this many text heights */
#define INK_SCORE 0.75f /* of what the ink alone has shown: the default least score */

/* Reads the ink of each box. That settles the doubtful ones, and fits the others to their accents, tails and signs.
 * Lines are left in pieces, cut at their wide gaps, for lines_join(). */
ocrprep_status ink_read(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes, ocrprep_error *error);

/* Drops each box that lies within a longer one, or across many smaller lines. */
ocrprep_status doubles_drop(text_boxes *boxes, ocrprep_error *error);

/* Replaces the boxes on columns of upright characters with one box for each column. */
ocrprep_status ink_find_vertical(ocrprep_view page, text_boxes *boxes, ocrprep_error *error);

/* Adds the lone marks that stand in the rows of other text, such as a dash in a table's cell. */
ocrprep_status ink_add_lone_marks(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes,
                                  ocrprep_error *error);

/* Joins the pieces of each line, but not across a gutter or between a table's cells. */
ocrprep_status lines_join(ocrprep_view page, text_boxes *boxes, ocrprep_error *error);
/* Joins the pieces of each printed word. */
ocrprep_status words_join(ocrprep_view page, text_boxes *boxes, ocrprep_error *error);

#endif
