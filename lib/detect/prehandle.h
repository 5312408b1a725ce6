/* Detection pre-handle: from part of a page to an image at the scale that is asked for. */
#ifndef DETECT_PREHANDLE_H
#define DETECT_PREHANDLE_H

#include "detect/detector.h"

/* Sets `input->image`: the part, resized, inside a frame of its own edge's colour. It has no `steps`. */
prehandle_function prehandle_by_scale;

#endif
