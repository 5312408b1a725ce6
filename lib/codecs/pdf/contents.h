/* What is drawn on a PDF page: its pictures and its glyphs, as protocol.h describes them. */
#ifndef CODECS_PDF_CONTENTS_H
#define CODECS_PDF_CONTENTS_H

#include "codecs/document.h"
#include "codecs/pdf/protocol.h"

typedef struct pdf_contents {
    double width, height; /* in points */
    const pdf_picture *pictures;
    pdf_glyph *glyphs; /* those that a later picture hides are PDF_GLYPH_INVISIBLE too */
    size_t picture_count, glyph_count;
    const char *bytes; /* every offset and size has been checked against these */
    buffer storage;    /* the caller frees this, also after a failure */
} pdf_contents;

/* `question` is PDF_PICTURES or PDF_GLYPHS. Pages count from 1. */
ocrprep_status pdf_list_page(const ocrprep_document *document, int page, enum pdf_question question,
                             pdf_contents *contents, ocrprep_error *error);

#endif
