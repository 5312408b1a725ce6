/* stb_image, compiled in for GIF. It trusts a file too far, so callers first check its size and structure. */
#ifndef CODECS_STB_H
#define CODECS_STB_H

#include "core/error.h"
#include "ocrprep/image.h"

/* The first frame, as RGBA. */
ocrprep_status stb_decode_gif(const uint8_t *bytes, size_t size, ocrprep_image **image, ocrprep_error *error);

#endif
