#include "labels/words.h"

#include <math.h>

void words_add(line_words *words, const char *separator, const char *word, double confidence)
{
    if (!word || !*word)
        return;
    buffer_add_text(&words->text, words->text.size ? separator : "");
    buffer_add_text(&words->text, word);
    if (!isnan(confidence)) {
        words->confidences += confidence;
        words->rated++;
    }
}

double words_confidence(const line_words *words)
{
    return words->rated ? words->confidences / words->rated : NAN;
}

ocrprep_status words_finish(line_words *words, ocrprep_region *region, ocrprep_error *error)
{
    ocrprep_status status = words->text.failed
                                ? FAIL_MEMORY(error)
                                : label_set_read_text(region, words->text.data, words_confidence(words), error);
    buffer_free(&words->text);
    *words = (line_words){0};
    return status;
}
