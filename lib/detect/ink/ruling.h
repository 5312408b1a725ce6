/* Ruled lines that cross a row of text, as between a table's cells. */
#ifndef DETECT_INK_RULING_H
#define DETECT_INK_RULING_H

#include "detect/text_box.h"

typedef struct row_ruling {
    bounds_list lines; /* those with room beside them, as between cells: from left to right, in the box's frame */
    int through_words; /* how many others run through the text */
} row_ruling;

/* Finds the ruled lines that cross the text's row, in or near its box. The caller frees the list's items. */
ocrprep_status ruling_find(ocrprep_view page, const text_box *text, row_ruling *ruling, ocrprep_error *error);

/* The part of the box between ruled line `next` and the one before it, with those as its walls. Its length is negative
 * if the box has no part there. */
text_box ruling_part(const text_box *whole, const bounds_list *ruling, size_t next);

#endif
