/* Removing the alpha channel of a grey + alpha or RGBA image, whose colours are not premultiplied. */
#ifndef CODECS_TRANSPARENCY_H
#define CODECS_TRANSPARENCY_H

#include "core/image.h"
#include "settings/input.h"

/* White, unless that would hide content; then black, or grey if black would hide some too. */
page_background choose_background(const ocrprep_image *image);
/* In place. `background` is not BACKGROUND_AUTO. */
void flatten(ocrprep_image *image, page_background background);

#endif
