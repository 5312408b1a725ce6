/* A page's image as a PDF holds it. Nothing is lost: a JPEG goes in as it is, and all else is compressed exactly. */
#ifndef SEARCHABLE_PICTURE_H
#define SEARCHABLE_PICTURE_H

#include "codecs/document.h"

/* Start with {0}. */
typedef struct page_picture {
    buffer dictionary, bytes; /* of the image's stream */
    double placing[6];        /* from PDF's unit square to the displayed page's pixels, with y running down */
} page_picture;

/* `image` and `facts` are those of that page of the document, which counts from 1. */
ocrprep_status picture_make(const ocrprep_document *document, int page, const page_facts *facts, ocrprep_view image,
                            page_picture *picture, ocrprep_error *error);
void picture_clear(page_picture *picture);

#endif
