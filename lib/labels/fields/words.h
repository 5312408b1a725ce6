/* Lines that are made of words, as in PAGE, ALTO, hOCR and Tesseract's TSV. A reader adds the line's region and gives
 * it a shape, adds each word, gives the line its text and origin, and then calls words_end_line(). */
#ifndef LABELS_FIELDS_WORDS_H
#define LABELS_FIELDS_WORDS_H

#include "labels/reader.h"

/* What stands between a word and the one before it. */
typedef enum word_joint {
    JOINT_NONE,
    JOINT_UNSTATED, /* a space, unless the script has none and the words are close */
    JOINT_SPACE,
} word_joint;

typedef struct line_word {
    word_joint joint;
    buffer text;
    double confidence; /* from 0 to 1, or NAN */
    polygon outline;   /* may be empty */
    float angle;       /* if it has one of its own, or NAN */
    size_t line;       /* in the label file */
} line_word;

/* The words of one line. Start with {0}. */
typedef struct line_words {
    line_word *items;
    size_t count, capacity;
} line_words;

/* `text` may be NULL. The caller may fill in the rest of *word until it adds another. */
ocrprep_status words_add(line_words *words, word_joint joint, const char *text, double confidence, line_word **word,
                         ocrprep_error *error);
/* Gives the line the words' text and their mean confidence. */
ocrprep_status words_give_text(const line_words *words, ocrprep_region *line, ocrprep_error *error);
/* Whether the words are those of this text, whatever the spacing. */
bool words_match(const line_words *words, const char *text);
/* The mean, or NAN. */
double words_confidence(const line_words *words);
/* The line is the item's last region. It keeps the words' boxes or, with `as_words`, is replaced by a region for each
 * word. This empties `words`. */
ocrprep_status words_end_line(line_words *words, label_item *item, bool as_words, ocrprep_error *error);
void words_free(line_words *words);

/* For writers: whether the region's text is just its words, with one space or none between each two. */
bool region_has_words(const ocrprep_region *region);

#endif
