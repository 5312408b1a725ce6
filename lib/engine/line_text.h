#ifndef ENGINE_LINE_TEXT_H
#define ENGINE_LINE_TEXT_H

#include "crop/crop.h"
#include "read/recognizer.h"

/* Gives the line's region what was read: its text in logical order, its score and its words, or else a doubt.
 * `cut` is how the recogniser's picture was cut. */
ocrprep_status line_give_text(text_line *line, const crop_settings *cut, ocrprep_error *error);

#endif
