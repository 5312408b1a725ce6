#include "unicode/edit_distance.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "core/hash.h"
#include "core/memory.h"
#include "core/utf8.h"

/* A text's code points, or a hash of each of its words. */
typedef struct symbols {
    uint64_t *items;
    size_t count, capacity;
} symbols;

static bool add_symbol(symbols *list, uint64_t symbol)
{
    uint64_t *added = LIST_ADD(list);
    if (added)
        *added = symbol;
    return added;
}

static bool is_space(int32_t character)
{
    return (character >= 0 && character <= ' ') || utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

/* False if memory ran out. */
static bool split_text(const char *text, bool ignores_case, symbols *characters, symbols *words)
{
    utf8proc_uint8_t *normal = utf8_fault(text) ? NULL : utf8proc_NFC((const utf8proc_uint8_t *)text);
    bool is_done = normal || utf8_fault(text), in_word = false;
    for (const char *next = normal ? (const char *)normal : text; is_done && *next;) {
        int32_t character = utf8_next(&next);
        if (!is_space(character)) {
            character = ignores_case ? utf8proc_tolower(character) : character;
            is_done = in_word || ((words->count == 0 || add_symbol(characters, ' ')) && add_symbol(words, 0));
            is_done = is_done && add_symbol(characters, (uint64_t)character);
            if (is_done && words->items)
                words->items[words->count - 1] =
                    hash_bytes(&character, sizeof character, words->items[words->count - 1]);
        }
        in_word = !is_space(character);
    }
    free(normal);
    return is_done;
}

/* Levenshtein's distance. `row` has room for one more than `other` has. */
static size_t distance_between(const symbols *right, const symbols *other, size_t *row)
{
    for (size_t k = 0; k <= other->count; k++)
        row[k] = k;
    for (size_t i = 0; i < right->count; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 0; k < other->count; k++) {
            size_t replaced = diagonal + (right->items[i] != other->items[k]);
            diagonal = row[k + 1];
            row[k + 1] = MIN(replaced, MIN(row[k], diagonal) + 1);
        }
    }
    return row[other->count];
}

ocrprep_status count_text_errors(const char *right, const char *other, bool ignores_case, text_errors *sum,
                                 ocrprep_error *error)
{
    symbols characters[2] = {0}, words[2] = {0};
    bool is_split = split_text(right, ignores_case, &characters[0], &words[0]) &&
                    split_text(other, ignores_case, &characters[1], &words[1]);
    size_t *row = is_split ? alloc_array(characters[1].count + 1, sizeof *row) : NULL;
    ocrprep_status status = row ? OCRPREP_OK : FAIL_MEMORY(error);
    if (row) {
        sum->characters += characters[0].count;
        sum->character_errors += distance_between(&characters[0], &characters[1], row);
        sum->words += words[0].count;
        sum->word_errors += distance_between(&words[0], &words[1], row);
    }
    free(row);
    for (int i = 0; i < 2; i++) {
        free(characters[i].items);
        free(words[i].items);
    }
    return status;
}
