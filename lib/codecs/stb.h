/* stb_image, compiled in for PNG and GIF. It trusts a file too far, so callers first check its size and structure. */
#ifndef CODECS_STB_H
#define CODECS_STB_H

#include "core/error.h"
#include "ocrprep/image.h"

/* The image has the file's own channels, of 8 bits each. `format` names it in messages. */
ocrprep_status stb_decode(const uint8_t *bytes, size_t size, const char *format, ocrprep_image **image,
                          ocrprep_error *error);

#endif
