/* The folders that a batch writes to: the output folder, its labels/ and that of --draw. Whatever could be lost in any
 * of them is looked for before one is changed. */
#ifndef BATCH_DESTINATIONS_H
#define BATCH_DESTINATIONS_H

#include "batch/batch.h"

/* Sets the batch's `folder`, `label_files`, `drawings` and `printer`. */
ocrprep_status destinations_open(ocrprep_batch *batch, ocrprep_error *error);
/* Keeps an input from being replaced or removed. It is an input_visitor, whose context is the batch. */
ocrprep_status destinations_protect(void *context, input *source, ocrprep_error *error);
/* Before a page goes to the printer. */
void destinations_begin_page(ocrprep_batch *batch, const input *source, int page);
ocrprep_status destinations_write_drawing(ocrprep_batch *batch, const input *source, int page, const buffer *png,
                                          ocrprep_error *error);
/* Ends the labels and the drawings; the output folder's last pass comes after. */
ocrprep_status destinations_finish(ocrprep_batch *batch, ocrprep_error *error);
/* Adds the lines that say where edited files are to the batch's messages. */
ocrprep_status destinations_report(ocrprep_batch *batch, ocrprep_error *error);
void destinations_free(ocrprep_batch *batch);

#endif
