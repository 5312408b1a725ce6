#include "engine/line_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "engine/bidi.h"
#include "read/words.h"

/* A new string, or NULL if memory ran out. */
static char *join_characters(const line_reading *reading, word_span span)
{
    buffer text = {0};
    for (size_t i = span.first; i < span.end; i++)
        buffer_add_text(&text, reading->items[i].text);
    char *joined = text.failed ? NULL : strdup(buffer_text(&text));
    buffer_free(&text);
    return joined;
}

/* In mixed directions, a word's characters may come from two runs of the line. */
static ocrprep_status add_word(const text_line *line, const crop_settings *cut, word_span span, ocrprep_error *error)
{
    char *text = join_characters(&line->reading, span);
    region_word *word = text ? LIST_ADD(&line->region->words) : NULL;
    if (!word) {
        free(text);
        return FAIL_MEMORY(error);
    }
    word->text = text;
    float from = 1, to = 0;
    word->text_score = 1;
    for (const read_character *at = line->reading.items + span.first; at < line->reading.items + span.end; at++) {
        from = fminf(from, at->from);
        to = fmaxf(to, at->to);
        word->text_score = fminf(word->text_score, at->word_score);
    }
    crop_locate(cut, line->region, line->quarters, from, to, word->points);
    return OCRPREP_OK;
}

ocrprep_status line_give_text(text_line *line, const crop_settings *cut, ocrprep_error *error)
{
    ocrprep_region *region = line->region;
    line_reading *reading = &line->reading;
    if (!reading_next_word(reading, &(word_span){0}))
        return region_set_reading(region, NULL, 0, reading->doubt, error);

    crop_size size = crop_cut_size(cut, region);
    reading_place_words(reading, (float)(line->quarters % 2 ? size.height / size.width : size.width / size.height));
    bidi_reorder(reading);
    char *text = join_characters(reading, (word_span){0, reading->count});
    ocrprep_status status =
        text ? region_set_reading(region, text, reading->score, reading->doubt, error) : FAIL_MEMORY(error);
    free(text);
    TRY(status);
    for (word_span word = {0}; reading_next_word(reading, &word);)
        TRY(add_word(line, cut, word, error));
    region_round(region);
    return OCRPREP_OK;
}
