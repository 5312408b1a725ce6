/* From a page as it is stored to the page as it is displayed. */
#ifndef CODECS_DISPLAY_H
#define CODECS_DISPLAY_H

#include "codecs/format.h"

/* Replaces the page's image by one that is opaque, upright, of square pixels, and grey where it can be. */
ocrprep_status page_display(stored_page *page, page_background background, ocrprep_error *error);
/* The part of that which puts a background behind any transparency. */
void page_flatten(stored_page *page, page_background background);
/* In place. It leaves a grey image alone. */
void image_swap_red_blue(ocrprep_image *image);

/* Gives a page's record its size and its warning. */
ocrprep_status record_take_facts(ocrprep_page *record, const page_facts *facts, ocrprep_error *error);

#endif
