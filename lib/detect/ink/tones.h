/* What grey is, and what ink is. Everything that judges pixels uses these. */
#ifndef DETECT_INK_TONES_H
#define DETECT_INK_TONES_H

#include "core/memory.h"
#include "ocrprep/image.h"

/* Grey levels. Ink may be the lighter one. */
typedef struct ink_tones {
    int ground, ink;
} ink_tones;

/* The pixel at this point. Beyond the page, its edge repeats. */
static inline int page_grey(ocrprep_view page, ocrprep_point at)
{
    size_t x = (size_t)CLAMP(at.x, 0, page.width - 0.5f), y = (size_t)CLAMP(at.y, 0, page.height - 0.5f);
    const uint8_t *pixel = page.pixels + y * page.stride + x * page.channels;
    return page.channels < 3 ? pixel[0] : (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
}

#endif
