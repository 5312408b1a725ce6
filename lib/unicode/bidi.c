#include "unicode/bidi.h"

#include <fribidi.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"

/* Latin is common on Arabic and Hebrew pages, and the reverse is rare. So one letter in this many makes such a page. */
#define RIGHT_TO_LEFT_PAGE 4

/* A line as FriBidi takes it. The arrays are parts of one block. */
typedef struct bidi_line {
    FriBidiChar *characters;
    FriBidiCharType *types;
    FriBidiBracketType *brackets;
    FriBidiLevel *levels;
    int count;
    FriBidiStrIndex *sources; /* NULL, or where each character stood before it was moved */
} bidi_line;

void bidi_count(letter_counts *counts, const char *text)
{
    while (*text) {
        FriBidiCharType type = fribidi_get_bidi_type((FriBidiChar)utf8_next(&text));
        if (FRIBIDI_IS_LETTER(type))
            ++*(FRIBIDI_IS_RTL(type) ? &counts->right_to_left : &counts->left_to_right);
    }
}

bool bidi_has_right_to_left(const char *text)
{
    letter_counts counts = {0};
    bidi_count(&counts, text);
    return counts.right_to_left > 0;
}

/* The rule looks at nothing that differs between the two orders, so that each conversion undoes the other. */
static FriBidiParType line_direction(const bidi_line *line, letter_counts page)
{
    int letters = 0, balance = 0, first = 0, last = 0; /* right to left counts as 1, and left to right as -1 */
    for (int i = 0; i < line->count; i++) {
        if (!FRIBIDI_IS_LETTER(line->types[i]))
            continue;
        last = FRIBIDI_IS_RTL(line->types[i]) ? 1 : -1;
        first = first ? first : last;
        balance += last;
        letters++;
    }
    if (first + last == -2 && 3 * balance <= -letters) /* a Latin line that quotes a word or two */
        return FRIBIDI_PAR_LTR;
    bool is_such_page = RIGHT_TO_LEFT_PAGE * page.right_to_left > page.right_to_left + page.left_to_right;
    return is_such_page || balance >= 0 || first + last == 2 ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
}

static bool is_right_to_left_letter(FriBidiCharType type)
{
    return FRIBIDI_IS_LETTER(type) && FRIBIDI_IS_RTL(type);
}

/* Unicode's algorithm gives marks and digits their types by the letter before them. In drawing order that letter may be
 * on their right, so those rules are applied here, and then kept from applying again. */
static void settle_drawn_types(bidi_line *line)
{
    FriBidiCharType *types = line->types, on_right = FRIBIDI_TYPE_ON, on_left = FRIBIDI_TYPE_ON;
    for (int i = line->count - 1; i >= 0; i--) {
        if (types[i] == FRIBIDI_TYPE_NSM && i + 1 < line->count && is_right_to_left_letter(types[i + 1]))
            types[i] = types[i + 1];
        if (types[i] == FRIBIDI_TYPE_EN && on_right == FRIBIDI_TYPE_AL)
            types[i] = FRIBIDI_TYPE_AN;
        on_right = FRIBIDI_IS_LETTER(types[i]) ? types[i] : on_right;
    }
    for (int i = 0; i < line->count; i++) {
        bool follows_latin = on_left == FRIBIDI_TYPE_LTR;
        if (types[i] == FRIBIDI_TYPE_AN && follows_latin)
            types[i] = fribidi_get_bidi_type(line->characters[i]);
        types[i] = types[i] == FRIBIDI_TYPE_AL ? FRIBIDI_TYPE_RTL : types[i];
        on_left = FRIBIDI_IS_LETTER(types[i]) ? types[i] : on_left;
    }
}

typedef enum conversion { TO_DRAWN, TO_LOGICAL, TO_LOGICAL_BY_SINGLE_BRACKETS } conversion;

static bool reorder(bidi_line *line, conversion way, letter_counts page)
{
    fribidi_get_bidi_types(line->characters, line->count, line->types);
    fribidi_get_bracket_types(line->characters, line->count, line->types, line->brackets);
    FriBidiParType direction = line_direction(line, page);
    if (way != TO_DRAWN)
        settle_drawn_types(line);
    const FriBidiBracketType *pairs = way == TO_LOGICAL_BY_SINGLE_BRACKETS ? NULL : line->brackets;
    if (!fribidi_get_par_embedding_levels_ex(line->types, pairs, line->count, &direction, line->levels))
        return false;
    fribidi_shape_mirroring(line->levels, line->count, line->characters);
    return fribidi_reorder_line(0, line->types, line->count, 0, direction, line->levels, line->characters,
                                line->sources) != 0;
}

static ocrprep_status convert(const char *text, conversion way, letter_counts page, buffer *out, int *sources,
                              ocrprep_error *error)
{
    size_t count = utf8_length(text);
    for (size_t i = 0; sources && i < count; i++)
        sources[i] = (int)i;
    if (!bidi_has_right_to_left(text)) {
        buffer_add_text(out, text);
        return buffer_status(out, error);
    }
    uint32_t *block = count <= INT32_MAX ? alloc_array(4 * count, sizeof *block) : NULL;
    if (!block)
        return FAIL_MEMORY(error);
    bidi_line line = {block,      block + count, block + 2 * count, (FriBidiLevel *)(block + 3 * count),
                      (int)count, sources};
    for (size_t i = 0; i < count; i++) {
        int32_t character = utf8_next(&text);
        line.characters[i] = character < 0 ? 0xFFFD : (FriBidiChar)character;
    }
    bool is_done = reorder(&line, way, page);
    for (size_t i = 0; i < count && is_done; i++)
        utf8_add(out, (int32_t)line.characters[i]);
    free(block);
    return is_done ? buffer_status(out, error) : FAIL_MEMORY(error);
}

ocrprep_status bidi_to_drawn(const char *logical, letter_counts page, buffer *drawn, ocrprep_error *error)
{
    return convert(logical, TO_DRAWN, page, drawn, NULL, error);
}

/* The algorithm is nearly its own inverse. Pairs of brackets can mislead it when it runs backwards. */
ocrprep_status bidi_to_logical(const char *drawn, letter_counts page, buffer *logical, bool *is_exact, int *sources,
                               ocrprep_error *error)
{
    size_t start = logical->size;
    bool leads_back = false;
    ocrprep_status status = OCRPREP_OK;
    for (conversion way = TO_LOGICAL; way <= TO_LOGICAL_BY_SINGLE_BRACKETS && !leads_back && status == OCRPREP_OK;
         way++) {
        buffer again = {0};
        buffer_truncate(logical, start);
        status = convert(drawn, way, page, logical, sources, error);
        if (status == OCRPREP_OK)
            status = convert(buffer_text(logical) + start, TO_DRAWN, page, &again, NULL, error);
        leads_back = strcmp(buffer_text(&again), drawn) == 0;
        buffer_free(&again);
    }
    if (is_exact)
        *is_exact = leads_back;
    return status;
}
