/* The words of a line that was read. */
#ifndef READ_WORDS_H
#define READ_WORDS_H

#include "read/recognizer.h"

typedef struct word_span {
    size_t first, end; /* among the line's characters */
} word_span;

bool character_is_space(const read_character *character);
/* Moves `word`, which starts as {0}, on to the next run of characters between spaces. False after the last. */
bool reading_next_word(const line_reading *reading, word_span *word);
/* Gives each character its word's `from` and `to`. `picture` is the line that was read, at any size. */
ocrprep_status reading_place_words(line_reading *reading, ocrprep_view picture, ocrprep_error *error);

#endif
