/* A text as it is compared: without spaces, case or accents, in which typists and recognisers differ most. */
#ifndef LABELS_TEXTS_TRANSCRIPT_LETTERS_H
#define LABELS_TEXTS_TRANSCRIPT_LETTERS_H

#include "core/error.h"

enum { LETTER_COST = 2, SIGN_COST = 1 }; /* of one that is wrong, missing or extra */

typedef struct folded_letter {
    int32_t code;
    int cost;
    bool starts_word;
    const char *from, *to; /* its bytes in the text, with any marks that follow it */
} folded_letter;

/* Start with {0}, and free `items`. */
typedef struct folded_text {
    folded_letter *items;
    size_t count, capacity;
} folded_text;

/* The result points into `text`. */
ocrprep_status fold_text(const char *text, folded_text *folded, ocrprep_error *error);

typedef struct letter_span {
    size_t first, end;
} letter_span;

/* Takes `column` from the costs of matching each start of the reading to some letters, to those with one letter more.
 * `firsts`, unless NULL, carries along where each of those matches began. Both have reading->count + 1 numbers. */
void match_letter(const folded_text *reading, const folded_letter *letter, int *column, size_t *firsts);
/* The least cost of the edits that turn the reading into a span of the text. `column` is room to work in. */
int span_cost(const folded_text *reading, const folded_text *text, letter_span span, int *column);
/* The cost of all of the span's letters. */
int span_weight(const folded_text *text, letter_span span);

#endif
