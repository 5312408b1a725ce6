#include "labels/texts/pdf/accents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "labels/texts/pdf/characters.h"
#include "unicode/bidi.h"

/* A mark is drawn within this many glyphs of its letter, before it or after it. */
#define NEIGHBOURS 6
/* In ems: how far outside its letter's cell the middle of a combining mark may be, and how far above or below. */
#define MARK_REACH 0.3F
#define MARK_RISE 1.0F
/* A mark that follows its letter may lean this far over the next one, as a second accent does in Vietnamese. */
#define MARK_LEAN 0.15F

enum { DOT_BELOW = 0x323, COMMA_BELOW = 0x326, MACRON = 0x304, MACRON_BELOW = 0x331 };

static bool can_carry_marks(const pdf_letter *letter)
{
    const char *text = letter->text.data;
    return text && letter->cell.length > 0 && !is_combining(first_character(text)) && !mark_of_accent(text);
}

/* The nearest letter whose cell comes within `reach` ems of the mark's middle; or NULL. */
static pdf_letter *find_base(const pdf_letters *letters, size_t mark, ocrprep_point middle, float reach)
{
    pdf_letter *best = NULL;
    float least = INFINITY;
    for (size_t i = mark - MIN(mark, NEIGHBOURS); i < MIN(letters->count, mark + NEIGHBOURS + 1); i++) {
        pdf_letter *base = &letters->items[i];
        ocrprep_point place = box_from_page(&base->cell, middle);
        float em = base->cell.height, outside = (fabsf(place.x) - base->cell.length / 2) / em;
        if (i == mark || !can_carry_marks(base) || outside >= reach || fabsf(place.y) >= MARK_RISE * em)
            continue;
        if (i < mark && !bidi_has_right_to_left(base->text.data))
            outside -= MARK_LEAN;
        if (outside < least) {
            best = base;
            least = outside;
        }
    }
    return best;
}

/* In an OCR layer the places of marks mean nothing, and the order of the text is that of typing. */
static pdf_letter *letter_before(const pdf_letters *letters, size_t mark)
{
    for (size_t i = mark; i-- > mark - MIN(mark, NEIGHBOURS) && !letters->items[i].is_space;)
        if (letters->items[i].text.data)
            return &letters->items[i];
    return NULL;
}

/* TeX makes the marks under a letter from a full stop, a comma or a macron that it lowers. */
static int32_t mark_of_spacing_glyph(const char *text, const pdf_letter *base, const oriented_box *ink)
{
    bool is_below = box_from_page(&base->cell, ink->centre).y > (0.55F - CELL_DESCENT) * base->cell.height;
    if (strcmp(text, ".") == 0 || strcmp(text, ",") == 0)
        return !is_below ? 0 : *text == '.' ? DOT_BELOW : COMMA_BELOW;
    return mark_of_accent(text) == MACRON && is_below ? MACRON_BELOW : mark_of_accent(text);
}

/* TeX draws the accents first, from the outermost inwards. Others draw the letter first. */
static ocrprep_status add_mark(pdf_letter *base, const char *mark, bool comes_first, ocrprep_error *error)
{
    const char *rest = base->text.data;
    int32_t letter = utf8_next(&rest);
    if (is_arabic_letter(letter) && *rest && !is_combining(first_character(rest)))
        base->doubt = "letters out of order"; /* which letter of an Arabic ligature has the mark? */
    if (first_character(mark) < 0x315 && (letter == 0x131 || letter == 0x237)) /* an accent takes the dot's place */
        letter = letter == 0x131 ? 'i' : 'j';
    buffer joined = {0};
    comes_first &= is_combining(first_character(rest));
    utf8_add(&joined, letter);
    buffer_printf(&joined, "%s%s", comes_first ? mark : rest, comes_first ? rest : mark);
    buffer_free(&base->text);
    base->text = joined;
    return buffer_status(&joined, error);
}

static ocrprep_status attach_mark(pdf_letters *letters, size_t index, ocrprep_error *error)
{
    pdf_letter *mark = &letters->items[index], *base = NULL;
    const oriented_box *ink = &mark->ink;
    const char *text = mark->text.data;
    uint8_t combining[5] = {0};
    if (is_combining(first_character(text))) {
        base = mark->is_hidden ? letter_before(letters, index) : find_base(letters, index, ink->centre, MARK_REACH);
    } else if (!mark->is_hidden && (mark_of_accent(text) || strcmp(text, ".") == 0 || strcmp(text, ",") == 0)) {
        base = find_base(letters, index, mark->cell.length > 0 ? mark->cell.centre : ink->centre, -0.03F);
        int32_t character = base ? mark_of_spacing_glyph(text, base, ink) : 0;
        utf8proc_encode_char(character, combining);
        text = (const char *)combining;
    }
    if (!base || !*text)
        return OCRPREP_OK;
    TRY(add_mark(base, text, mark < base, error));
    box_grow_to_hold(&base->box, ink);
    if (mark->is_hidden)
        box_grow_to_hold(&base->cell, &mark->cell);
    base->doubt = base->doubt ? base->doubt : mark->doubt;
    base->is_guessed |= mark->is_guessed;
    buffer_free(&mark->text);
    return OCRPREP_OK;
}

/* Gives a letter that has marks the form in which a keyboard would give it, Unicode's NFC. */
static ocrprep_status compose(pdf_letter *letter, ocrprep_error *error)
{
    char *composed = (char *)utf8proc_NFC((const uint8_t *)letter->text.data);
    if (!composed)
        return FAIL_MEMORY(error);
    buffer_truncate(&letter->text, 0);
    buffer_add_text(&letter->text, composed);
    free(composed);
    return buffer_status(&letter->text, error);
}

ocrprep_status attach_marks(pdf_letters *letters, ocrprep_error *error)
{
    for (size_t i = 0; i < letters->count; i++)
        if (letters->items[i].text.data)
            TRY(attach_mark(letters, i, error));
    for (size_t i = 0; i < letters->count; i++)
        if (utf8_length(buffer_text(&letters->items[i].text)) > 1)
            TRY(compose(&letters->items[i], error));
    return OCRPREP_OK;
}
