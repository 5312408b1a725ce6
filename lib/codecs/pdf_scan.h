/* Whether a PDF page is a scan, and at what resolution. */
#ifndef CODECS_PDF_SCAN_H
#define CODECS_PDF_SCAN_H

#include "codecs/format.h"

enum { MOST_JPEGS_LISTED = 32 };

typedef struct pdf_jpeg {
    int number; /* among the page's pictures, as pdfimages counts */
    int width, height;
} pdf_jpeg;

typedef struct pdf_scan {
    bool found;        /* pictures cover the page */
    double dpi;        /* of its sharpest large picture; 0 if that is no guide to how the page should be rendered */
    int width, height; /* of that picture, in pixels, whichever way it is turned on the page */
    pdf_jpeg jpegs[MOST_JPEGS_LISTED]; /* those of the large pictures that are JPEG */
    int jpeg_count;
    size_t picture_count; /* of any size and kind */
    double pixel_count;   /* in all of those */
} pdf_scan;

/* `number` is the page's, as text; `area` is the page's, in square points. */
ocrprep_status pdf_find_scan(const ocrprep_document *document, const char *number, double area, pdf_scan *scan,
                             ocrprep_error *error);

#endif
