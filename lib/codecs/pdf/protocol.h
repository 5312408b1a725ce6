/* What the library and the program ocrprep-pdf say to each other. The program has the PDF as its standard input, and a
 * socket as its standard output. It answers each request with the size of its answer, as a uint64_t, and then the
 * answer. Places are in points on the page as it is displayed, from its top left corner. */
#ifndef CODECS_PDF_PROTOCOL_H
#define CODECS_PDF_PROTOCOL_H

#include <stdint.h>

/* Raise it with any change to this file. */
enum { PDF_PROTOCOL_VERSION = 1 };

/* Exit statuses. */
enum { PDF_EXIT_DAMAGED = 1, PDF_EXIT_ENCRYPTED = 2, PDF_EXIT_OTHER_VERSION = 3 };

enum pdf_question {
    PDF_COUNT,    /* the number of pages, as an int32_t */
    PDF_PICTURES, /* a pdf_listing, with the data of large JPEG pictures, and of each glyph only its place */
    PDF_GLYPHS,   /* a pdf_listing, with each glyph's text and ink */
    PDF_RENDER,   /* RGB pixels, row by row */
};

typedef struct pdf_request {
    int32_t version, question;
    int32_t page;          /* from 1; for PDF_COUNT, the most pages that are worth finding */
    int32_t width, height; /* of the rendering, in pixels */
    int32_t seconds;       /* of processor time, after which the program ends itself, in case nobody is left to */
    double x_dpi, y_dpi;
} pdf_request;

/* Followed by its pictures, its glyphs, and then the bytes that they point into. Both are in the order of drawing. */
typedef struct pdf_listing {
    double width, height; /* of the crop box; 0 for a page that is missing */
    uint32_t picture_count, glyph_count;
} pdf_listing;

/* A picture that takes this share of its page is large. The data of so many of those is sent. */
#define PDF_LARGE_PICTURE 0.04
enum { PDF_MOST_JPEGS = 32 };

enum { PDF_PICTURE_OPAQUE = 1, PDF_PICTURE_IS_MASK = 2 /* of the picture before it */ };

typedef struct pdf_picture {
    float left, top, right, bottom; /* the bounds of the part that is not clipped away */
    float across, down;             /* the lengths on the page of one of its rows, and of one of its columns */
    uint32_t width, height;         /* in its own pixels */
    uint32_t flags;
    uint32_t glyphs_before;
    uint32_t jpeg_at, jpeg_size;
} pdf_picture;

enum {
    PDF_GLYPH_INVISIBLE = 1, /* it is drawn with no paint */
    PDF_GLYPH_GUESSED = 2,   /* its font does not say which character it is, so `text` comes from its code alone */
    PDF_GLYPH_BLANK = 4,     /* its shape is known, and is empty */
    PDF_GLYPH_TRACED = 8,    /* its font was traced from a scan by an OCR program */
    PDF_GLYPH_CLIPPED = 16,  /* part of its ink is cut off, by the page's edge or by a clipping path */
};

/* Glyphs that are clipped away altogether are not listed. */
typedef struct pdf_glyph {
    float x, y;            /* where it starts, on the baseline */
    float along[2], up[2]; /* one em in the direction of writing, and one towards the glyph's top */
    /* These are in ems, in those two directions. */
    float advance;
    float ink_start, ink_end, ink_bottom, ink_top; /* all 0 if its shape is not known */
    float waist;   /* where its ink is at half its height, from the middle of its ink: "(" is below 0, and ")" above */
    uint32_t font; /* numbered from 0 on each page */
    uint32_t flags;
    /* Where strings of UTF-8 start among the bytes. The one at 0 is empty. */
    uint32_t text;
    uint32_t name;        /* in its font, if poppler does not know that name */
    uint32_t actual_text; /* that the PDF gives for a run of glyphs, all of which have the same start here */
} pdf_glyph;

#endif
