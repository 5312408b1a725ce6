/* A recogniser marks each character with a frame or two, somewhere near it. That says between which places a word ends
 * and the next begins, and the picture then says where: at the longest run of columns that have no edges in them. */
#include "read/words.h"

#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/memory.h"

/* In line heights. */
#define WORD_MARGIN 0.1F
#define MARK_ERROR 0.15F /* a mark may lie this far outside its character */
#define END_GAP 0.4F     /* parts a line's first or last word from other ink in its box */

#define BLANK_SHARE 0.25F /* of the way from the least edge strength of any column to the mean */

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

typedef struct column_edges {
    int *strengths; /* for each column: how much it differs from the next. A rule under the text adds nothing */
    int width;
    float blank; /* the most that a column of blank paper has */
} column_edges;

/* It leaves out the top and the bottom, where the neighbouring lines reach in. */
static void measure_edges(ocrprep_view picture, column_edges *edges)
{
    size_t step = picture.channels;
    for (int y = picture.height / 8; y < picture.height - picture.height / 8; y++) {
        const uint8_t *pixel = view_row(picture, y) + step / 2; /* green, in RGB */
        for (int x = 0; x + 1 < picture.width; x++, pixel += step)
            edges->strengths[x] += abs(pixel[step] - pixel[0]);
    }
    double sum = 0;
    int least = edges->strengths[0];
    for (int x = 0; x + 1 < picture.width; x++) {
        sum += edges->strengths[x];
        least = MIN(least, edges->strengths[x]);
    }
    edges->blank = (float)(least + BLANK_SHARE * (sum / picture.width - least));
}

/* In columns. */
typedef struct gap {
    float from, to;
} gap;

/* The longest run of blank columns that reaches between two places; or no room, half way between them. */
static gap find_gap(const column_edges *edges, float from, float to)
{
    gap longest = {(from + to) / 2, (from + to) / 2};
    int first = CLAMP((int)from, 0, edges->width - 1);
    while (first > 0 && edges->strengths[first] <= edges->blank && edges->strengths[first - 1] <= edges->blank)
        first--;
    for (int end; first < edges->width && first <= to; first = end + 1) {
        for (end = first; end < edges->width && edges->strengths[end] <= edges->blank;)
            end++;
        if (end - first > longest.to - longest.from)
            longest = (gap){(float)first, (float)end};
    }
    return longest;
}

static void place_words(line_reading *reading, const column_edges *edges, float height)
{
    read_character *items = reading->items;
    float width = (float)edges->width, margin = WORD_MARGIN * height, slack = MARK_ERROR * height, from = 0;
    word_span word = {0};
    if (reading_next_word(reading, &word)) {
        gap before = find_gap(edges, 0, items[word.first].place * width - slack);
        bool is_start =
            before.to - before.from > END_GAP * height && before.to < items[word.end - 1].place * width + slack;
        from = is_start ? before.to - margin : 0;
    }
    for (word_span next = word; word.end > word.first; word = next) {
        bool is_last = !reading_next_word(reading, &next);
        float mark = items[word.end - 1].place * width;
        gap after = is_last ? find_gap(edges, mark + slack, width)
                            : find_gap(edges, mark - slack, items[next.first].place * width + slack);
        if (after.from <= from + margin) /* that is the gap before this word, whose only mark lies in it */
            after.from = after.to = is_last ? width : (mark + items[next.first].place * width) / 2;
        float room = MIN(margin, (after.to - after.from) / 2);
        float to = is_last && after.to - after.from < END_GAP * height ? width : after.from + room;
        to = CLAMP(to, from, width);
        for (size_t i = word.first; i < word.end; i++) {
            items[i].from = from / width;
            items[i].to = to / width;
        }
        from = CLAMP(after.to - room, to, width);
    }
}

ocrprep_status reading_place_words(line_reading *reading, ocrprep_view picture, ocrprep_error *error)
{
    column_edges edges = {alloc_zeroed(picture.width, sizeof(int)), picture.width};
    if (!edges.strengths)
        return FAIL_MEMORY(error);
    measure_edges(picture, &edges);
    place_words(reading, &edges, (float)picture.height);
    free(edges.strengths);
    return OCRPREP_OK;
}
