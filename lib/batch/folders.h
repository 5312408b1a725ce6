/* The folders that a batch writes to: the output folder, its labels/ and that of --draw. Whatever could be lost in any
 * of them is looked for before one is changed. */
#ifndef BATCH_FOLDERS_H
#define BATCH_FOLDERS_H

#include "batch/batch.h"

/* Sets the batch's `folder`, `label_files`, `drawings` and `printer`. */
ocrprep_status folders_open(ocrprep_batch *batch, ocrprep_error *error);
/* Keeps an input from being replaced or removed. It is an input_visitor, whose context is the batch. */
ocrprep_status folders_protect(void *context, input *source, ocrprep_error *error);
/* Before a page goes to the printer. */
void folders_begin_page(ocrprep_batch *batch, const input *source, int page);
ocrprep_status folders_write_drawing(ocrprep_batch *batch, const input *source, int page, const buffer *png,
                                     ocrprep_error *error);
/* Ends the labels and the drawings; the output folder's last pass comes after. */
ocrprep_status folders_finish(ocrprep_batch *batch, ocrprep_error *error);
/* Adds the lines that say where edited files are to the batch's messages. */
ocrprep_status folders_report(ocrprep_batch *batch, ocrprep_error *error);
void folders_free(ocrprep_batch *batch);

#endif
