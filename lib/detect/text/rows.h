/* The pieces of text in each row of a page, and the gaps between them. Constants are in text heights. */
#ifndef DETECT_TEXT_ROWS_H
#define DETECT_TEXT_ROWS_H

#include "detect/text/ink.h"

#define NO_PIECE SIZE_MAX
#define LOOK_ALONG 9 /* up and down the page, for the rows that share a gap */
#define MANY_ROWS 4  /* a count, besides the gap's own row */

/* The gap to the right of a piece. */
typedef struct gap {
    size_t next, previous; /* the pieces on either side of this piece, or NO_PIECE */
    float width;
    int aligned;    /* other rows that leave it open, and start or end at its edge */
    bool walled;    /* many of them do both */
    bool covered;   /* nearby rows run across both of its edges */
    bool justified; /* as wide as its line's other spaces, so that any rows that share it do so by chance */
    bool joins;
} gap;

typedef struct piece_rows {
    text_boxes *boxes;
    bounds_index index;
    gap *gaps;
    ocrprep_view page;
} piece_rows;

/* Finds each piece's neighbours, and the width of the gap to the next. */
void rows_link(const piece_rows *job);
/* Looks up and down the page from each edge of a piece's gap, as far as the first row that runs across it. */
void rows_survey_gap(const piece_rows *job, size_t at);

/* A query for the pieces near this extent of the piece's frame. */
bounds_query rows_near(const piece_rows *job, const text_box *piece, bounds extent);
/* The other box in the piece's frame, as if the two were parallel. */
bounds rows_place(const text_box *piece, const text_box *other);

/* Each sets `joins` for every gap of linked rows. */
void gaps_decide_by_width(const piece_rows *job);
void gaps_decide_by_columns(const piece_rows *job);
void gaps_decide_in_words(const piece_rows *job);

#endif
