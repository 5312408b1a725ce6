/* From a page as it is stored to the page as it is displayed. */
#ifndef CODECS_DISPLAY_H
#define CODECS_DISPLAY_H

#include "codecs/format.h"

/* Replaces the page's image by one that is opaque, upright, of square pixels, and grey where it can be. */
ocrprep_status page_display(stored_page *page, page_background background, ocrprep_error *error);

#endif
