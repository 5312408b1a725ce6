/* Damage in the JPEG pictures of a PDF page. poppler paints over data that is cut off, and says nothing. */
#ifndef CODECS_PDF_JPEG_CHECK_H
#define CODECS_PDF_JPEG_CHECK_H

#include "codecs/format.h"
#include "codecs/pdf/contents.h"

/* Decodes the page's large JPEG pictures. Damage fails a scan, as it would a JPEG file, and gives any other page a
 * warning. */
ocrprep_status pdf_check_jpegs(const ocrprep_document *document, const pdf_contents *contents, stored_page *page,
                               ocrprep_error *error);

#endif
