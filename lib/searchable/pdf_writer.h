/* Joins pages into one searchable PDF. One thread at a time. */
#ifndef SEARCHABLE_PDF_WRITER_H
#define SEARCHABLE_PDF_WRITER_H

#include "labels/writer.h"
#include "searchable/pdf_page.h"

typedef struct pdf_writer pdf_writer;

/* qpdf must be loaded. A long document waits in unnamed files in `folder`, which must outlive the writer. */
ocrprep_status pdf_writer_new(const char *folder, pdf_writer **writer, ocrprep_error *error);
void pdf_writer_free(pdf_writer *writer);

ocrprep_status pdf_writer_add_image(pdf_writer *writer, const pdf_page *page, ocrprep_error *error);

/* Adds all the pages of a PDF, which should have `page_count`. If it comes first it also keeps its outline, forms and
 * other parts. OCRPREP_BAD_DATA is a fault of that file, after which the writer is as it was. */
ocrprep_status pdf_writer_add_document(pdf_writer *writer, int descriptor, int page_count, ocrprep_error *error);
/* Adds text to a page of the PDF that was added last. `number` counts from 1. */
ocrprep_status pdf_writer_add_text(pdf_writer *writer, int number, const pdf_page *page, ocrprep_error *error);

/* Passes the file to the sink, piece by piece. There must be a page. */
ocrprep_status pdf_writer_finish(pdf_writer *writer, label_sink *sink, void *context, ocrprep_error *error);

#endif
