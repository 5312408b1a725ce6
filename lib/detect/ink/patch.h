/* Small grey copies of a box's pixels, level, for judging it. */
#ifndef DETECT_INK_PATCH_H
#define DETECT_INK_PATCH_H

#include "core/image.h"
#include "geometry/oriented_box.h"

/* Stretches the box over a new grey image of this size. Where the box leaves the page, the page's edge repeats. */
ocrprep_status patch_cut(ocrprep_view page, const oriented_box *box, int width, int height, ocrprep_image **patch,
                         ocrprep_error *error);

#endif
