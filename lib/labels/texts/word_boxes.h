/* Texts from the word boxes of a label file. */
#ifndef LABELS_TEXTS_WORD_BOXES_H
#define LABELS_TEXTS_WORD_BOXES_H

#include "core/page.h"

/* Gives each region of `page` that is not skipped the text of the `words` inside it, or a doubt. Word boxes are in the
 * page's pixels once multiplied by `scale`. */
ocrprep_status word_boxes_apply(ocrprep_view image, const ocrprep_page *words, ocrprep_point scale, ocrprep_page *page,
                                ocrprep_error *error);

#endif
