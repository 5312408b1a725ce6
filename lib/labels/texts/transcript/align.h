/* Finds the words of a transcript that each line of a page shows, from a recogniser's readings of those lines. */
#ifndef LABELS_TEXTS_TRANSCRIPT_ALIGN_H
#define LABELS_TEXTS_TRANSCRIPT_ALIGN_H

#include "labels/texts/transcript/letters.h"

typedef struct aligned_line {
    folded_text reading; /* what the caller gives; with no letters, the line takes no part */
    float score;         /* the recogniser's */

    bool has_hyphen;  /* the reading ended in one, which has been taken off it */
    letter_span span; /* of the transcript; empty if nothing there is like it */
    bool is_sure;
} aligned_line;

/* The lines are in reading order. The transcript's order may differ, and each side may have parts that the other lacks.
 */
ocrprep_status align_lines(const folded_text *transcript, aligned_line *lines, size_t count, ocrprep_error *error);

#endif
