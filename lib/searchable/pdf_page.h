/* One page of a searchable PDF: made on any thread, and then put into a document. */
#ifndef SEARCHABLE_PDF_PAGE_H
#define SEARCHABLE_PDF_PAGE_H

#include "searchable/font.h"
#include "searchable/picture.h"
#include "searchable/text_layer.h"

/* Start with {0}. */
typedef struct pdf_page {
    int width, height; /* in pixels, as displayed */
    double dpi;        /* 0 if unknown */
    text_layer text;
    page_picture picture; /* empty for a page that a PDF already has */
} pdf_page;

/* A document that is being written. Start with {0} and an open `pdf`. */
typedef struct pdf_draft {
    qpdf_data pdf;
    qpdf_oh fonts[FONT_PLANES]; /* 0 until one is used */
} pdf_draft;

/* Appends a page with the picture and the text. */
ocrprep_status pdf_page_append(pdf_draft *draft, const pdf_page *page, ocrprep_error *error);
/* Adds the text to the document's page with this index, and changes nothing that is there. */
ocrprep_status pdf_page_overlay(pdf_draft *draft, const pdf_page *page, int index, ocrprep_error *error);
void pdf_page_clear(pdf_page *page);

#endif
