/* Ruled lines that cross a row of text, as between a table's cells. */
#ifndef DETECT_INK_RULING_H
#define DETECT_INK_RULING_H

#include "detect/text_box.h"

/* Lists the ruled lines that cross the text's row, in or near its box, from left to right and in its box's frame. */
ocrprep_status ruling_find(ocrprep_view page, const text_box *text, bounds_list *ruling, ocrprep_error *error);

/* The part of the box between ruled line `next` and the one before it, with those as its walls. Its length is negative
 * if the box has no part there. */
text_box ruling_part(const text_box *whole, const bounds_list *ruling, size_t next);

#endif
