/* A line's text, put together from its words. Start with {0}. */
#ifndef LABELS_WORDS_H
#define LABELS_WORDS_H

#include "labels/label_file.h"

typedef struct line_words {
    buffer text;
    double confidences;
    size_t rated; /* words that had a confidence */
} line_words;

/* `confidence` is from 0 to 1, or NAN. */
void words_add(line_words *words, const char *separator, const char *word, double confidence);
/* The mean, or NAN. */
double words_confidence(const line_words *words);
/* Gives the region the text and the words' mean confidence, and empties `words`. */
ocrprep_status words_finish(line_words *words, ocrprep_region *region, ocrprep_error *error);

#endif
