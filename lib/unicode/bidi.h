/* Lines that hold Arabic, Hebrew or another script that runs from right to left. In logical order, the characters stand
 * as they are typed and read. In drawing order they stand as they are seen from left to right, as a PDF draws them and
 * a CTC recogniser finds them: a right-to-left word is spelt backwards, marks and all, and its brackets are mirrored.
 */
#ifndef UNICODE_BIDI_H
#define UNICODE_BIDI_H

#include "core/buffer.h"

/* How many letters run each way. Those of a page settle which way its lines of mixed scripts run. Start with {0}. */
typedef struct letter_counts {
    size_t right_to_left, left_to_right;
} letter_counts;

/* In place of a page's counts: a line with any right-to-left letter runs that way. */
#define ANY_RIGHT_TO_LEFT ((letter_counts){1, 0})

void bidi_count(letter_counts *counts, const char *text);
bool bidi_has_right_to_left(const char *text);

/* Each appends the line in the other order. A line with no right-to-left letter is the same in both. */
ocrprep_status bidi_to_drawn(const char *logical, letter_counts page, buffer *drawn, ocrprep_error *error);
/* `is_exact`, unless NULL, says whether bidi_to_drawn() leads back to `drawn`. Some lines can only have been drawn with
 * the help of invisible direction marks, and get the nearest text that there is. `sources`, unless NULL, has room for a
 * number for each code point, and gets the index in `drawn` of each one of the result. */
ocrprep_status bidi_to_logical(const char *drawn, letter_counts page, buffer *logical, bool *is_exact, int *sources,
                               ocrprep_error *error);

#endif
