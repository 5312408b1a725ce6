/* Comparing texts, as error rates do. */
#ifndef UNICODE_EDIT_DISTANCE_H
#define UNICODE_EDIT_DISTANCE_H

#include "core/error.h"

typedef struct text_errors {
    size_t characters, character_errors; /* code points of the right text, with one space between words */
    size_t words, word_errors;
} text_errors;

/* Adds the right text's length, and the fewest insertions, deletions and substitutions that turn it into the other.
 * Both are first put in NFC, and any run of white space counts as one space. */
ocrprep_status count_text_errors(const char *right, const char *other, bool ignores_case, text_errors *sum,
                                 ocrprep_error *error);

#endif
