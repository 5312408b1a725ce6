/* A page's blocks and rows, and its text. */
#ifndef READ_LAYOUT_H
#define READ_LAYOUT_H

#include "core/buffer.h"
#include "core/page.h"

/* Gives every region that is not skipped its block and row, from the boxes and the texts that were read. With `sort`,
 * it also puts the regions in that order. */
ocrprep_status layout_page(ocrprep_page *page, bool sort, ocrprep_error *error);

/* Adds the texts of the regions that are not skipped, in the order in which they stand: a line for each row, and a
 * blank line between blocks. A region with no row has a line of its own. */
void layout_add_text(const ocrprep_page *page, buffer *text);

#endif
