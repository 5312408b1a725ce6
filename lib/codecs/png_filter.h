/* PNG stores each byte of a row as its difference from a prediction, which each row makes in one of five ways. */
#ifndef CODECS_PNG_FILTER_H
#define CODECS_PNG_FILTER_H

#include "ocrprep/core.h"

/* Undoes that in place. `above` is the finished row before, or zeros, and `step` is the bytes in a pixel, rounded up.
 * False if there is no such filter. */
bool png_unfilter(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size, int step);

/* Writes the Up filter's number and then the row's differences, 1 + `size` bytes. `above` is NULL for the first row. */
void png_filter_up(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *restrict out);

#endif
