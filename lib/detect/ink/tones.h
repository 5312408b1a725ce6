/* What grey is, and what ink is. Everything that judges pixels uses these. */
#ifndef DETECT_INK_TONES_H
#define DETECT_INK_TONES_H

#include "core/memory.h"
#include "image/color.h"

/* Differences from the ground, in grey levels. */
#define FAINTEST_INK 32 /* anything less is the paper's own grain */
#define STRONG_INK 64   /* enough to be taken for print where no box shows that there is any */

#define INK_LEVEL 0.3f /* a pixel is ink from this share of the way from the ground's tone to the ink's */

/* Grey levels. Ink may be the lighter one. */
typedef struct ink_tones {
    int ground, ink;
} ink_tones;

/* The lightest grey that is not yet ink if ink is light, and the darkest if it is dark. */
static inline int ink_threshold(ink_tones tones)
{
    return (int)(tones.ground + INK_LEVEL * (tones.ink - tones.ground));
}

static inline bool is_ink(ink_tones tones, int grey)
{
    return tones.ink < tones.ground ? grey < ink_threshold(tones) : grey > ink_threshold(tones);
}

/* The grey of the pixel at this point. Beyond the page, its edge repeats. */
static inline int page_grey(ocrprep_view page, ocrprep_point at)
{
    size_t x = (size_t)CLAMP(at.x, 0, page.width - 0.5f), y = (size_t)CLAMP(at.y, 0, page.height - 0.5f);
    return pixel_grey(page.pixels + y * page.stride + x * page.channels, page.channels);
}

#endif
