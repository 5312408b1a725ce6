/* The letters that lie in one region, and their text. */
#ifndef LABELS_TEXTS_PDF_LINE_H
#define LABELS_TEXTS_PDF_LINE_H

#include "labels/texts/pairing.h"
#include "labels/texts/pdf/letters.h"
#include "unicode/bidi.h"

typedef struct line_letter {
    const pdf_letter *letter;
    float start, end;  /* of its cell, along the region, in pixels */
    int32_t separator; /* before it: a space, a zero-width non-joiner or 0 */
} line_letter;

typedef struct pdf_line {
    ocrprep_region *region;
    line_letter *items; /* as they stand along the region, without the spaces; released by free() */
    size_t count;
    const char *doubt; /* or NULL */
    bool is_raised_or_lowered;
} pdf_line;

/* Start with {region}. `words` are what pair_words() found in it. */
ocrprep_status pdf_line_make(pdf_line *line, ocrprep_view image, const pdf_letters *letters, const placed_word *words,
                             size_t count, ocrprep_error *error);
/* Gives the region the line's text, in logical order, or its doubt; and its `words` if they are wanted. */
ocrprep_status pdf_line_finish(const pdf_line *line, letter_counts page, bool with_words, ocrprep_error *error);

#endif
