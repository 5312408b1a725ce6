/* The ink of what may be a column of upright characters. Its box's axis runs down it, so that its height is their size.
 */
#ifndef DETECT_INK_COLUMN_H
#define DETECT_INK_COLUMN_H

#include "detect/ink/marks.h"

/* Lengths down a column, which can be summed over several. */
typedef struct column_measures {
    float whole;
    float close;   /* all but the wide gaps, as after a full stop */
    float inked;   /* what marks cover */
    float squares; /* what unbroken stretches of them cover that are as long and as wide as a character */
    float parts;   /* the same, times the number of marks in each */
    float level_strokes, upright_strokes; /* the lengths of those, as far as their edges tell */
} column_measures;

typedef struct ink_column {
    oriented_box box; /* of no length, unless the ground is plain and clear on both sides */
    column_measures measures;
} ink_column;

typedef struct column_reader {
    ocrprep_view page;
    ink_tones tones;
    ink_marks marks; /* work space, whose items the caller frees */
} column_reader;

/* Follows the ink up and down from the centre of `start`, for at most `reach` characters each way. */
ocrprep_status column_follow(column_reader *reader, const oriented_box *start, float reach, ink_column *column,
                             ocrprep_error *error);
/* Adds the one measure that takes a second reading. */
ocrprep_status column_measure_upright_strokes(column_reader *reader, ink_column *column, ocrprep_error *error);

#endif
