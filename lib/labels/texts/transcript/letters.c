#include "labels/texts/transcript/letters.h"

#include <utf8proc.h>

#include "core/memory.h"
#include "core/utf8.h"

static int32_t fold(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    if (category == UTF8PROC_CATEGORY_PD || character == 0xAC || character == 0xAD) /* the last two end a line */
        return '-';
    if (category == UTF8PROC_CATEGORY_PI || category == UTF8PROC_CATEGORY_PF || character == '"')
        return '\'';
    int32_t parts[4];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(character, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
    bool has_marks = count == 1 || (count > 1 && count <= 4 && utf8proc_category_string(parts[1])[0] == 'M');
    return utf8proc_tolower(has_marks ? parts[0] : character);
}

ocrprep_status fold_text(const char *text, folded_text *folded, ocrprep_error *error)
{
    for (bool starts_word = true; *text;) {
        const char *from = text;
        int32_t character = utf8_next(&text);
        character = character < 0 ? 0xFFFD : character;
        char kind = utf8proc_category_string(character)[0];
        if (character <= ' ' || kind == 'Z') {
            starts_word = true;
        } else if (kind == 'M' && !starts_word) {
            folded->items[folded->count - 1].to = text;
        } else {
            folded_letter *letter = LIST_ADD(folded);
            if (!letter)
                return FAIL_MEMORY(error);
            *letter = (folded_letter){fold(character), kind == 'L' || kind == 'N' ? LETTER_COST : SIGN_COST,
                                      starts_word, from, text};
            starts_word = utf8proc_charwidth(character) == 2; /* Chinese and Japanese lines may end anywhere */
        }
    }
    return OCRPREP_OK;
}

void match_letter(const folded_text *reading, const folded_letter *letter, int *column, size_t *firsts)
{
    int diagonal = column[0];
    size_t diagonal_first = firsts ? firsts[0] : 0;
    column[0] += letter->cost;
    for (size_t i = 1; i <= reading->count; i++) {
        const folded_letter *read = &reading->items[i - 1];
        int replaced = diagonal + (read->code == letter->code ? 0 : MAX(read->cost, letter->cost));
        int missing = column[i] + letter->cost, extra = column[i - 1] + read->cost;
        diagonal = column[i];
        column[i] = MIN(replaced, MIN(missing, extra));
        if (!firsts)
            continue;
        size_t first = column[i] == replaced ? diagonal_first : column[i] == extra ? firsts[i - 1] : firsts[i];
        diagonal_first = firsts[i];
        firsts[i] = first;
    }
}

int span_cost(const folded_text *reading, const folded_text *text, letter_span span, int *column)
{
    column[0] = 0;
    for (size_t i = 0; i < reading->count; i++)
        column[i + 1] = column[i] + reading->items[i].cost;
    for (size_t i = span.first; i < span.end; i++)
        match_letter(reading, &text->items[i], column, NULL);
    return column[reading->count];
}

int span_weight(const folded_text *text, letter_span span)
{
    int weight = 0;
    for (size_t i = span.first; i < span.end; i++)
        weight += text->items[i].cost;
    return weight;
}
