/* The one EXIF tag that we need. */
#ifndef CODECS_EXIF_H
#define CODECS_EXIF_H

#include "ocrprep/core.h"

#define EXIF_PREFIX "Exif\0\0"

/* 1 to 8, from a block with or without EXIF_PREFIX. As in viewers, a block that cannot be read counts as 1. */
int exif_orientation(const uint8_t *block, size_t size);

#endif
