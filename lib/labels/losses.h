/* What a label format cannot hold is counted, so that the user is told. `holds` has the format's HOLDS() bits. */
#ifndef LABELS_LOSSES_H
#define LABELS_LOSSES_H

#include "labels/format.h"

/* Counts those of `facts` that the format cannot hold, and is true if there are any. */
bool losses_count(label_draft *draft, unsigned holds, unsigned facts);
/* Fills `kept`, which has room, with borrowed copies of the regions to write. */
void losses_keep_regions(label_draft *draft, unsigned holds, const ocrprep_page *page, ocrprep_page *kept);
/* Adds a line for each kind of loss. */
ocrprep_status losses_report(const label_draft *draft, const char *format, text_list *lines, ocrprep_error *error);

#endif
