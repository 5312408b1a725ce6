/* PNG stores each byte of a row as its difference from a prediction, which each row makes in one of five ways. */
#ifndef CODECS_PNG_FILTER_H
#define CODECS_PNG_FILTER_H

#include "ocrprep/core.h"

/* Undoes that in place. `above` is the finished row before, or zeros, and `step` is the bytes in a pixel, rounded up.
 * False if there is no such filter. */
bool png_unfilter(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size, int step);

#endif
