/* Whether a PDF page is a scan, and at what resolution. */
#ifndef CODECS_PDF_SCAN_H
#define CODECS_PDF_SCAN_H

#include "codecs/pdf/contents.h"

typedef struct pdf_scan {
    bool found;           /* pictures cover the page */
    double dpi;           /* of its sharpest large picture; 0 if that is no guide to how the page should be rendered */
    double width, height; /* of that picture, in pixels, whichever way it is turned on the page */
} pdf_scan;

pdf_scan pdf_find_scan(const pdf_contents *page);

#endif
