/* A picture of what was found on a page. */
#ifndef OCRPREP_DRAW_H
#define OCRPREP_DRAW_H

#include "image.h"
#include "page.h"

/* A new RGB copy of `pixels` with each of the page's regions outlined, and numbered from 1 at the corner where its text
 * starts. Kept regions are green and skipped ones red. The caller frees *picture with ocrprep_image_free(). */
OCRPREP_API ocrprep_status ocrprep_page_draw(const ocrprep_page *page, ocrprep_view pixels, ocrprep_image **picture,
                                             ocrprep_error *error);

#endif
