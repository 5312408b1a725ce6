/* Damage in the JPEG pictures of a PDF page. poppler paints over data that is cut off, and says nothing. */
#ifndef CODECS_PDF_JPEG_H
#define CODECS_PDF_JPEG_H

#include "codecs/pdf_scan.h"

/* Takes the page's large JPEG pictures out and decodes them. Damage fails a scan, as it would a JPEG file, and gives
 * any other page a warning. `number` is the page's, as text. */
ocrprep_status pdf_check_jpegs(const ocrprep_document *document, const char *number, const pdf_scan *scan,
                               stored_page *page, ocrprep_error *error);

#endif
