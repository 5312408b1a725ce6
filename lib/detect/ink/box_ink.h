/* The ink of one box. The network says where text is; on a plain ground, the ink says exactly where it ends. */
#ifndef DETECT_INK_BOX_INK_H
#define DETECT_INK_BOX_INK_H

#include "detect/ink/marks.h"
#include "detect/text_page.h"

#define PIECE_GAP 0.45f /* a line is cut into pieces at gaps of this many text heights */
#define SPECK 0.004f    /* a mark of less area, in square text heights, is dirt */
#define LETTER 0.35f    /* the least height of a letter, in text heights */

typedef struct box_ink {
    oriented_box frame; /* the box as it was read; marks are in its coordinates */
    ink_marks marks;    /* in and around it */
    bounds extent;      /* of its own marks */
    bool is_clean;
} box_ink;

/* Fills `text->ink`, reading along this axis, and takes the marks that lie in the box as its own. It changes nothing
 * that is read of other boxes, so all boxes can be read at once. */
ocrprep_status box_ink_read(const text_page *page, const text_box *text, ocrprep_point axis, ocrprep_error *error);
/* Gives the box the axis and the tones that its ink was read with, and sets `is_clean`. */
void box_ink_apply(text_box *text);

/* Whether a mark near the box is whole, and lies in no other box. */
bool box_ink_is_free(const text_page *page, const text_box *text, const ink_mark *mark);
void box_ink_take(box_ink *ink, ink_mark *mark);

/* The next stretch of a clean box's own marks that has no wide gap, as high as all of them. Start with *at = 0. */
bool box_ink_next_piece(const text_page *page, const text_box *text, size_t *at, bounds *piece);

#endif
