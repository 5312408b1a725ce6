#ifndef SEARCHABLE_FAX_H
#define SEARCHABLE_FAX_H

#include "core/buffer.h"

/* Fills an empty buffer with CCITT Group 4 data, made by libtiff. Each row of `bits` starts at a byte's high bit, and 1
 * is black. */
ocrprep_status fax_encode(uint8_t *bits, int width, int height, buffer *out, ocrprep_error *error);

#endif
