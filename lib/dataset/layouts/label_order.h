/* The order of a right-to-left label's characters. Records hold the logical order. A trainer that matches a label with
 * its crop from left to right, and does not reorder it first, needs the drawing order. */
#ifndef DATASET_LAYOUTS_LABEL_ORDER_H
#define DATASET_LAYOUTS_LABEL_ORDER_H

#include "core/page.h"
#include "unicode/bidi.h"

struct layout;

/* For the labels of one page. */
typedef struct label_order {
    bool is_drawn;
    letter_counts letters;
    buffer text; /* the latest result; the caller frees it */
} label_order;

/* `chosen` may be NULL, for the logical order. */
label_order label_order_of(const struct layout *chosen, const ocrprep_page *page);
/* Points *text at the label as the layout writes it, which is valid until the next call. */
ocrprep_status label_to_layout(label_order *order, const char **text, ocrprep_error *error);
/* The reverse, for a label that was `before` in the record, and that someone may have edited in the layout's list. */
ocrprep_status label_from_layout(label_order *order, const char *before, const char **text, ocrprep_error *error);

#endif
