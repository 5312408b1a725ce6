#include "engine/bidi.h"

#include <utf8proc.h>

typedef enum direction { NEUTRAL, LEFT_TO_RIGHT, RIGHT_TO_LEFT, DIGIT } direction;

static direction direction_of(const read_character *character)
{
    int32_t code;
    if (utf8proc_iterate((const uint8_t *)character->text, -1, &code) <= 0)
        return NEUTRAL;
    switch (utf8proc_get_property(code)->bidi_class) {
    case UTF8PROC_BIDI_CLASS_L:
        return LEFT_TO_RIGHT;
    case UTF8PROC_BIDI_CLASS_R:
    case UTF8PROC_BIDI_CLASS_AL:
        return RIGHT_TO_LEFT;
    case UTF8PROC_BIDI_CLASS_EN:
    case UTF8PROC_BIDI_CLASS_AN:
        return DIGIT;
    default:
        return NEUTRAL;
    }
}

static void reverse(read_character *first, read_character *last)
{
    for (; first < last; first++, last--) {
        read_character kept = *first;
        *first = *last;
        *last = kept;
    }
}

/* The end of the run that starts at `first`: of Latin words and what lies between them, or of one number. */
static size_t end_of_forward_run(const line_reading *line, size_t first)
{
    size_t last = first;
    bool has_letters = false;
    for (size_t i = first; i < line->count; i++) {
        direction way = direction_of(&line->items[i]);
        if (way == RIGHT_TO_LEFT || (line->items[i].text[0] == ' ' && !has_letters))
            break;
        has_letters |= way == LEFT_TO_RIGHT;
        last = way == NEUTRAL ? last : i;
    }
    return last;
}

void bidi_reorder(line_reading *line)
{
    size_t backward = 0;
    for (size_t i = 0; i < line->count; i++)
        backward += direction_of(&line->items[i]) == RIGHT_TO_LEFT;
    if (backward == 0)
        return;
    for (size_t i = 0; i < line->count; i++) {
        direction way = direction_of(&line->items[i]);
        if (way == LEFT_TO_RIGHT || way == DIGIT) {
            size_t last = end_of_forward_run(line, i);
            reverse(line->items + i, line->items + last);
            i = last;
        }
    }
    reverse(line->items, line->items + line->count - 1);
}
