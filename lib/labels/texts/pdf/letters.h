/* A page's glyphs as letters and words. A letter is what is read as one: a glyph with the accents that are drawn on it,
 * or a run of glyphs for which the PDF gives one text. */
#ifndef LABELS_TEXTS_PDF_LETTERS_H
#define LABELS_TEXTS_PDF_LETTERS_H

#include "codecs/pdf/contents.h"
#include "geometry/oriented_box.h"

/* A gap of more ems than this parts words. The tightest spaces are about 0.2, and kerning stays below 0.1. */
#define WORD_GAP 0.14F
/* How far a letter's cell reaches below its baseline, in ems. */
#define CELL_DESCENT 0.2F

typedef struct pdf_letter {
    oriented_box cell; /* its advance by one em, in the image's pixels; the axis runs to the letter's right */
    oriented_box ink;  /* as the outlines have it, or with room to spare where those are not known */
    oriented_box box;  /* holds the cell and the ink */
    buffer text;       /* in logical order; a bracket is the one that it looks like */
    const char *doubt; /* or NULL */
    uint32_t font;
    bool is_space;
    bool is_guessed;      /* by its code, in a font with no map to Unicode */
    bool is_machine_read; /* it belongs to an OCR layer */
    bool is_hidden;
} pdf_letter;

typedef struct pdf_letters {
    pdf_letter *items; /* in the order of drawing */
    size_t count;
    /* Word i is the letters from word_starts[i] up to word_starts[i + 1], with the spaces that follow it. */
    size_t *word_starts;
    oriented_box *word_boxes;
    size_t word_count;
} pdf_letters;

/* `scale` is in pixels to a point. Start with {0}, and free the letters also after a failure. */
ocrprep_status pdf_letters_make(const pdf_contents *contents, float scale, pdf_letters *letters, ocrprep_error *error);
void pdf_letters_free(pdf_letters *letters);

/* Whether it is Chinese or Japanese, which fills a square and is written without spaces. */
bool letter_is_wide(const pdf_letter *letter);

static inline void box_grow_to_hold(oriented_box *box, const oriented_box *other)
{
    ocrprep_point corners[8];
    box_corners(box, corners);
    box_corners(other, corners + 4);
    *box = box_around(box, corners, 8);
}

#endif
