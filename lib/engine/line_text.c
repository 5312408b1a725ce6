#include "engine/line_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "read/words.h"
#include "unicode/bidi.h"

/* A line's text in the order in which it is read. A recogniser finds Arabic and Hebrew backwards. */
typedef struct logical_line {
    buffer drawn, text;
    size_t *owners; /* for each code point of `drawn`: the index of its character in the reading */
    int *sources;   /* for each code point of `text`: its index in `drawn` */
} logical_line;

static ocrprep_status put_in_order(const line_reading *reading, logical_line *line, ocrprep_error *error)
{
    for (size_t i = 0; i < reading->count; i++)
        buffer_add_text(&line->drawn, reading->items[i].text);
    line->owners = alloc_array(line->drawn.size, sizeof *line->owners);
    line->sources = alloc_array(line->drawn.size, sizeof *line->sources);
    if (line->drawn.failed || !line->owners || !line->sources)
        return FAIL_MEMORY(error);
    for (size_t i = 0, count = 0; i < reading->count; i++)
        for (size_t left = utf8_length(reading->items[i].text); left > 0; left--)
            line->owners[count++] = i;
    return bidi_to_logical(buffer_text(&line->drawn), ANY_RIGHT_TO_LEFT, &line->text, NULL, line->sources, error);
}

/* In mixed directions, a word's characters may come from two words of the reading. */
typedef struct word_so_far {
    const char *start; /* NULL between words */
    float from, to, score;
} word_so_far;

static ocrprep_status add_word(const text_line *line, const crop_settings *cut, word_so_far found, const char *end,
                               ocrprep_error *error)
{
    char *text = strndup(found.start, end - found.start);
    region_word *word = text ? LIST_ADD(&line->region->words) : NULL;
    if (!word) {
        free(text);
        return FAIL_MEMORY(error);
    }
    *word = (region_word){.text = text, .text_score = found.score};
    crop_locate(cut, line->region, line->quarters, found.from, found.to, word->points);
    return OCRPREP_OK;
}

static ocrprep_status add_words(const text_line *line, const crop_settings *cut, const logical_line *ordered,
                                ocrprep_error *error)
{
    word_so_far word = {0};
    const char *next = buffer_text(&ordered->text);
    for (const int *source = ordered->sources; *next; utf8_next(&next), source++) {
        const read_character *at = &line->reading.items[ordered->owners[*source]];
        if (character_is_space(at)) {
            if (word.start)
                TRY(add_word(line, cut, word, next, error));
            word.start = NULL;
        } else if (word.start) {
            word = (word_so_far){word.start, fminf(word.from, at->from), fmaxf(word.to, at->to),
                                 fminf(word.score, at->word_score)};
        } else {
            word = (word_so_far){next, at->from, at->to, at->word_score};
        }
    }
    return word.start ? add_word(line, cut, word, next, error) : OCRPREP_OK;
}

ocrprep_status line_give_text(text_line *line, const crop_settings *cut, ocrprep_error *error)
{
    ocrprep_region *region = line->region;
    line_reading *reading = &line->reading;
    if (!reading_next_word(reading, &(word_span){0}))
        return region_set_reading(region, NULL, 0, reading->doubt, error);

    logical_line ordered = {0};
    ocrprep_status status = put_in_order(reading, &ordered, error);
    if (status == OCRPREP_OK)
        status = region_set_reading(region, buffer_text(&ordered.text), reading->score, reading->doubt, error);
    if (reading->is_unlikely) /* a data set then takes it for a guess like any other */
        region->text_is_requested = false;
    if (status == OCRPREP_OK)
        status = add_words(line, cut, &ordered, error);
    region_round(region);
    buffer_free(&ordered.drawn);
    buffer_free(&ordered.text);
    free(ordered.owners);
    free(ordered.sources);
    return status;
}
