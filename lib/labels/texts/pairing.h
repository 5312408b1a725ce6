#ifndef LABELS_TEXTS_PAIRING_H
#define LABELS_TEXTS_PAIRING_H

#include "core/page.h"

/* Gives each region of `page` that is not skipped the text of the `words` inside it, or a doubt. Word boxes are in the
 * page's pixels once multiplied by `scale`. */
ocrprep_status pair_words(ocrprep_view image, const ocrprep_page *words, ocrprep_point scale, ocrprep_page *page,
                          ocrprep_error *error);

/* A NULL `text` leaves a region that has a text alone, and gives any other the `doubt`. */
ocrprep_status region_give_text(ocrprep_region *region, const char *text, float score, const char *origin,
                                const char *doubt, ocrprep_error *error);

#endif
