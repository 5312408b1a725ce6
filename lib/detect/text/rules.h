/* Drawn rules that cross a row of text, as between a table's cells. */
#ifndef DETECT_TEXT_RULES_H
#define DETECT_TEXT_RULES_H

#include "detect/text/boxes.h"

/* Lists the rules that cross the text's row between these values of u, from left to right, in the frame of its box. */
ocrprep_status rules_find(ocrprep_view page, const text_box *text, float left, float right, bounds_list *rules,
                          ocrprep_error *error);

/* Parts each box at the rules that cross it, and gives every box its walls. */
ocrprep_status cells_part(ocrprep_view page, text_boxes *boxes, ocrprep_error *error);
/* Gives one box its walls, and cuts off what it has beyond them. */
ocrprep_status cell_find_walls(ocrprep_view page, text_box *text, ocrprep_error *error);

#endif
