/* PPOCRLabel keeps three files beside the images: the pages that a person has confirmed, a list of those pages, and the
 * machine's proposals. A confirmed page whose boxes were all deleted is only in the list. */
#ifndef LABELS_FOLDERS_PPOCRLABEL_H
#define LABELS_FOLDERS_PPOCRLABEL_H

#include "labels/label_file.h"

#define CONFIRMED_LABELS "Label.txt"
#define CONFIRMED_LIST "fileState.txt"
#define PROPOSED_LABELS "Cache.cach"

/* Puts those files in that order, among paths that are sorted by name. */
void ppocrlabel_order_files(text_list *paths);

/* `confirmed` is a JSON object that these two fill as the files are read. */

/* Reads CONFIRMED_LIST, and adds a page with no regions for each image that only it has. */
ocrprep_status ppocrlabel_read_list(json_t *confirmed, label_file *file, ocrprep_error *error);
/* Call it for each page of a folder. *is_replaced tells a proposal for a page that has been confirmed. */
ocrprep_status ppocrlabel_note_page(json_t *confirmed, label_item *item, bool *is_replaced, ocrprep_error *error);

#endif
