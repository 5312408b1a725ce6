/* Whether a PDF page is a scan, and at what resolution. */
#ifndef CODECS_PDF_SCAN_H
#define CODECS_PDF_SCAN_H

#include "codecs/format.h"

typedef struct pdf_scan {
    bool found;        /* pictures cover the page */
    double dpi;        /* of its sharpest large picture; 0 if that is no guide to how the page should be rendered */
    int width, height; /* of that picture, in pixels, whichever way it is turned on the page */
} pdf_scan;

/* `number` is the page's, as text; `area` is the page's, in square points. */
ocrprep_status pdf_find_scan(const ocrprep_document *document, const char *number, double area, pdf_scan *scan,
                             ocrprep_error *error);

#endif
