#ifndef ENGINE_BIDI_H
#define ENGINE_BIDI_H

#include "read/recognizer.h"

/* Takes characters from the order in which they stand, left to right, to that in which they are read, or back. A line
 * that has any Arabic or Hebrew is taken to run their way, and its numbers and Latin words keep their own. Only the first
 * code point of each character's text counts. */
void bidi_reorder(line_reading *line);

#endif
