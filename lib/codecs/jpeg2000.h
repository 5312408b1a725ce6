/* Between jpeg2000.c, which decodes a file's components, and jpeg2000_pixels.c, which makes pixels of them. */
#ifndef CODECS_JPEG2000_H
#define CODECS_JPEG2000_H

#include "codecs/format.h"

#include <openjpeg.h>

#define JPEG_2000_NAME "JPEG 2000"

/* Gives an admitted page its image. */
ocrprep_status jpeg2000_take_pixels(const opj_image_t *decoded, stored_page *page, ocrprep_error *error);

#endif
