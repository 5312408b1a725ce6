/* What the rest of the library can learn about a document's pages. */
#ifndef CODECS_DOCUMENT_H
#define CODECS_DOCUMENT_H

#include "core/buffer.h"
#include "ocrprep/codecs.h"

typedef struct page_facts {
    int width, height;               /* as displayed */
    int stored_width, stored_height; /* before the orientation, and before a fax's pixels are made square */
    int orientation;                 /* EXIF's, 1 to 8 */
    double dpi;                      /* of the displayed pixels, as an image file states it; else 0 */
    double pixels_per_point;         /* PDF only, else 0. The page is its crop box, turned as a viewer turns it */
    bool is_scan;                    /* PDF only: pictures cover the page */
    char warning[400];               /* for the page's record, or empty. Page 1 carries the document's too */
} page_facts;

/* From the headers alone. `warning` is complete only once the page has been read. */
ocrprep_status document_probe(ocrprep_document *document, int page, page_facts *facts, ocrprep_error *error);
/* ocrprep_document_read_page(), with the facts. */
ocrprep_status document_read(ocrprep_document *document, int page, ocrprep_image **image, page_facts *facts,
                             ocrprep_error *error);

/* ocrprep_image_load() for a file in memory. */
ocrprep_status image_decode(const void *bytes, size_t size, ocrprep_image **image, ocrprep_error *error);

/* Where a point of the stored pixels is displayed. In both frames (0, 0) is the outer corner. */
ocrprep_point stored_to_displayed(const page_facts *facts, ocrprep_point stored);

/* Whether the name ends as those of a format that we read do. Decoding never goes by it. */
bool path_has_image_extension(const char *path);

/* Fails with errno's reason why a file cannot be opened, and with a hint if its path looks copied from Windows. */
ocrprep_status fail_to_open(const char *path, ocrprep_error *error);

bool document_is_pdf(const ocrprep_document *document);

#endif
