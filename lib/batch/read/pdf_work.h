/* What a searchable PDF needs of one page of a batch, made on that page's thread. */
#ifndef BATCH_READ_PDF_WORK_H
#define BATCH_READ_PDF_WORK_H

#include "batch/page_work.h"
#include "searchable/pdf_page.h"

typedef struct pdf_work {
    pdf_page page;
    bool is_from_pdf;
    bool is_left_alone;  /* it has text, so it was not read */
    int descriptor;      /* of its PDF, if it is the first that was chosen from there; else -1 */
    int page_count;      /* of that PDF */
    polygon own_letters; /* the middles of those that it has already, in points */
} pdf_work;

/* Before the page is decoded; the caller frees *made also after a failure. `completes`: read it even if it has text. */
ocrprep_status pdf_work_begin(page_work *work, bool completes, pdf_work **made, ocrprep_error *error);
/* After it has been read. */
ocrprep_status pdf_work_end(page_work *work, pdf_work *made, ocrprep_error *error);
void pdf_work_free(pdf_work *made);

#endif
