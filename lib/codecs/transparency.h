/* The alpha channel of a grey + alpha or RGBA image. */
#ifndef CODECS_TRANSPARENCY_H
#define CODECS_TRANSPARENCY_H

#include "core/image.h"
#include "settings/input.h"

/* The level of grey to put behind the image. For BACKGROUND_AUTO, the one against which its content shows best. */
uint8_t background_shade(const ocrprep_image *image, page_background background);
/* Divides the colours by the alpha, if the image has one. */
void image_unpremultiply(ocrprep_image *image);
/* In place. */
void flatten(ocrprep_image *image, uint8_t shade);

#endif
