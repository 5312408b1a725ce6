#include "read/words.h"

#include <string.h>

#include "core/memory.h"

/* A recogniser marks a character with a frame or two near its middle. These are in line heights. */
#define USUAL_PITCH 0.45F /* from one character to the next, where the line has no two in a word */
#define WORD_MARGIN 0.1F
#define END_REACH 0.5F /* a word that comes this near to an end of its line goes on to it */

bool character_is_space(const read_character *character)
{
    return strcmp(character->text, " ") == 0 || strcmp(character->text, "\u3000") == 0;
}

bool reading_next_word(const line_reading *reading, word_span *word)
{
    for (word->first = word->end; word->first < reading->count && character_is_space(&reading->items[word->first]);)
        word->first++;
    for (word->end = word->first; word->end < reading->count && !character_is_space(&reading->items[word->end]);)
        word->end++;
    return word->end > word->first;
}

static float mean_pitch(const line_reading *reading, float height)
{
    float length = 0;
    size_t steps = 0;
    for (word_span word = {0}; reading_next_word(reading, &word);) {
        length += reading->items[word.end - 1].place - reading->items[word.first].place;
        steps += word.end - 1 - word.first;
    }
    return steps > 0 ? length / (float)steps : USUAL_PITCH * height;
}

void reading_place_words(line_reading *reading, float aspect)
{
    read_character *items = reading->items;
    float height = 1 / aspect, reach = mean_pitch(reading, height) / 2 + WORD_MARGIN * height, least = 0;
    for (word_span word = {0}; reading_next_word(reading, &word);) {
        word_span next = word;
        bool is_last = !reading_next_word(reading, &next);
        float most = is_last ? 1 : (items[word.end - 1].place + items[next.first].place) / 2;
        float from = MAX(items[word.first].place - reach, least), to = MIN(items[word.end - 1].place + reach, most);
        from = least == 0 && from < END_REACH * height ? 0 : from;
        to = is_last && to > 1 - END_REACH * height ? 1 : to;
        for (size_t i = word.first; i < word.end; i++) {
            items[i].from = from;
            items[i].to = to;
        }
        least = most;
    }
}
