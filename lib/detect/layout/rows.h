/* The pieces of text in each row of a page, and the gaps between them. Constants are in text heights. */
#ifndef DETECT_LAYOUT_ROWS_H
#define DETECT_LAYOUT_ROWS_H

#include "detect/text_page.h"

#define NO_PIECE SIZE_MAX
#define WIDEST_SPACE 3.6f /* in a justified line */
#define COLUMN_WIDTH 7    /* the least of running text on each side of a narrow gutter */
#define PROSE_WIDTH 10.5f /* the least of a line of running text */
#define COLUMN_REACH 9    /* how far up and down the page other rows are compared */

/* The gap to the right of a piece. */
typedef struct gap {
    size_t next, previous; /* the pieces on either side of this piece, or NO_PIECE */
    float width;
    bool joins; /* what a pass decides */
} gap;

typedef struct piece_rows {
    const text_page *page;
    gap *gaps; /* by box */
} piece_rows;

/* Finds each piece's neighbours, and the width of the gap to the next. */
void rows_link(const piece_rows *job);

/* A query for the pieces near this extent of the piece's frame. */
bounds_query rows_near(const piece_rows *job, const text_box *piece, bounds extent);
/* The other box in the piece's frame, as if the two were parallel. */
bounds rows_place(const text_box *piece, const text_box *other);

#endif
