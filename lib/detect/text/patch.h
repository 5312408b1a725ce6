/* Small grey copies of a box's pixels, level, for judging it. */
#ifndef DETECT_TEXT_PATCH_H
#define DETECT_TEXT_PATCH_H

#include "core/image.h"
#include "core/memory.h"
#include "geometry/oriented_box.h"

/* Stretches the box over a new grey image of this size. Where the box leaves the page, the page's edge repeats. */
ocrprep_status patch_cut(ocrprep_view page, const oriented_box *box, int width, int height, ocrprep_image **patch,
                         ocrprep_error *error);

/* The pixel at this point. Beyond the page, its edge repeats. */
static inline int page_grey(ocrprep_view page, ocrprep_point at)
{
    size_t x = (size_t)CLAMP(at.x, 0, page.width - 0.5f), y = (size_t)CLAMP(at.y, 0, page.height - 0.5f);
    const uint8_t *pixel = page.pixels + y * page.stride + x * page.channels;
    return page.channels < 3 ? pixel[0] : (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
}

#endif
