/* Which page of its image a labelled page is. */
#ifndef LABELS_IMAGES_PAGE_NUMBER_H
#define LABELS_IMAGES_PAGE_NUMBER_H

#include "labels/reader.h"

/* What is remembered from one labelled page to the next. Start with {0}. */
typedef struct page_numberer {
    char *image;              /* the latest page's */
    int count;                /* of that image's pages; 0 until it is needed, and -1 if it cannot be read */
    bool first_page_is_taken; /* by labels that state no page */
} page_numberer;

/* Call it once the item's image has been looked for. A page that cannot be told gets an error. */
ocrprep_status page_number_settle(page_numberer *numberer, label_item *item, const ocrprep_settings *settings,
                                  ocrprep_error *error);
void page_numberer_free(page_numberer *numberer);

#endif
