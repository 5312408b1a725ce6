#include "labels/texts/pdf/letters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/memory.h"
#include "core/page.h"
#include "core/utf8.h"
#include "labels/texts/pairing.h"
#include "labels/texts/pdf/accents.h"
#include "labels/texts/pdf/characters.h"

/* Where a glyph's shape is not known, its ink is taken to reach this many ems past its cell. */
#define UNKNOWN_INK 0.1F
/* An OCR layer's words are placed roughly. Tesseract squeezes the space after a word into it, so it ends a letter
 * early. */
#define HIDDEN_INK_BEFORE 0.4F
#define HIDDEN_INK_AFTER 0.9F
/* The same letter again within this many ems is a shadow, or a cheap kind of bold. */
#define SAME_PLACE 0.1F
#define MOST_NEIGHBOURS 256

bool letter_is_wide(const pdf_letter *letter)
{
    int32_t character = first_character(buffer_text(&letter->text));
    bool is_hangul = character >= 0xAC00 && character <= 0xD7A3;
    return utf8proc_charwidth(character) == 2 && !is_hangul;
}

/* Above 0 for a glyph that is drawn mirrored. */
static float handedness(const pdf_glyph *glyph)
{
    return glyph->along[0] * glyph->up[1] - glyph->along[1] * glyph->up[0];
}

/* The box on the page of a part of a glyph, which is given in ems from its start, with `top` above `bottom`. */
static oriented_box place_part(const pdf_glyph *glyph, float scale, bounds part)
{
    float length = copysignf(hypotf(glyph->along[0], glyph->along[1]), -handedness(glyph));
    oriented_box frame = {{scale * glyph->x, scale * glyph->y}, {glyph->along[0] / length, glyph->along[1] / length}};
    ocrprep_point corners[4];
    for (int i = 0; i < 4; i++) {
        float along = i & 1 ? part.right : part.left, up = i & 2 ? part.top : part.bottom;
        corners[i] = (ocrprep_point){scale * (glyph->x + along * glyph->along[0] + up * glyph->up[0]),
                                     scale * (glyph->y + along * glyph->along[1] + up * glyph->up[1])};
    }
    return box_around(&frame, corners, 4);
}

static oriented_box place_cell(const pdf_glyph *glyph, float scale)
{
    /* A slant would make the cell wider than the advance. */
    pdf_glyph upright = *glyph;
    float height = handedness(glyph) / (glyph->along[0] * glyph->along[0] + glyph->along[1] * glyph->along[1]);
    upright.up[0] = -glyph->along[1] * height;
    upright.up[1] = glyph->along[0] * height;
    return place_part(&upright, scale, (bounds){0, 1 - CELL_DESCENT, glyph->advance, -CELL_DESCENT});
}

static oriented_box place_ink(const pdf_glyph *glyph, float scale)
{
    bounds ink = {glyph->ink_start, glyph->ink_top, glyph->ink_end, glyph->ink_bottom};
    bool is_hidden = glyph->flags & PDF_GLYPH_INVISIBLE;
    float before = is_hidden ? HIDDEN_INK_BEFORE : UNKNOWN_INK, after = is_hidden ? HIDDEN_INK_AFTER : UNKNOWN_INK;
    if (is_hidden || ink.left == ink.right)
        ink = (bounds){-before, 1 - CELL_DESCENT + UNKNOWN_INK, glyph->advance + after, -CELL_DESCENT - UNKNOWN_INK};
    return place_part(glyph, scale, ink);
}

static bool is_placed(const oriented_box *box)
{
    return box->height > 0 && fabsf(box->centre.x) + fabsf(box->centre.y) + box->length + box->height < LARGEST_NUMBER;
}

/* How many glyphs make the letter that starts here. The PDF's text for a run of them says what is meant, which may not
 * be what is drawn: it leaves out a hyphen at the end of a line, and undoes capitals. So it is taken only where the
 * glyphs cannot speak for themselves, as in the scripts from Hebrew to Khmer. */
static size_t run_with_actual_text(const pdf_contents *contents, size_t first)
{
    const pdf_glyph *glyphs = contents->glyphs;
    uint32_t actual = glyphs[first].actual_text;
    if (!text_is_known(contents->bytes + actual) || (first > 0 && glyphs[first - 1].actual_text == actual))
        return 0;
    int32_t character = first_character(contents->bytes + actual);
    bool is_needed = character >= 0x590 && character < 0x1800;
    size_t end = first;
    for (; end < contents->glyph_count && glyphs[end].actual_text == actual; end++)
        is_needed |= glyphs[end].flags & PDF_GLYPH_GUESSED || !text_is_known(contents->bytes + glyphs[end].text);
    return is_needed ? end - first : 0;
}

/* Returns the glyph's text, and says in the letter how sure it is. */
static const char *judge_glyph(const pdf_contents *contents, const pdf_glyph *glyph, pdf_letter *letter)
{
    const char *text = text_of_tex_name(contents->bytes + glyph->name);
    letter->is_guessed = !text && glyph->flags & PDF_GLYPH_GUESSED;
    text = text ? text : contents->bytes + glyph->text;
    if (letter->is_hidden)
        return text;
    if (is_drawn_out_of_order(text, glyph->advance > SAME_PLACE))
        letter->doubt = "letters out of order";
    /* Maps often have a mark for an Indic conjunct, which is far too tall for one. */
    if (is_combining(first_character(text)) && glyph->advance > SAME_PLACE && glyph->ink_bottom < 0.2F &&
        glyph->ink_top > 0.4F)
        letter->doubt = DOUBT_UNKNOWN_CHARACTER;
    return text;
}

/* In right-to-left text, some PDFs name a bracket by its meaning and others by its look, so its shape decides.
 * Tesseract names it by its meaning, and writes such text mirrored. */
static const char *as_it_looks(const char *text, const pdf_glyph *glyph)
{
    if (glyph->flags & PDF_GLYPH_INVISIBLE)
        return handedness(glyph) > 0 ? bracket_facing(text, strcmp(text, bracket_facing(text, false)) == 0) : text;
    return fabsf(glyph->waist) > 0.01F ? bracket_facing(text, glyph->waist < 0) : text;
}

static void give_text(pdf_letter *letter, const char *text, const pdf_glyph *glyph)
{
    int32_t first = first_character(text);
    bool has_ink = glyph->ink_end > glyph->ink_start && !letter->is_hidden;
    bool is_blank = glyph->flags & PDF_GLYPH_BLANK && !letter->is_hidden;
    bool names_space = (utf8proc_category(first) == UTF8PROC_CATEGORY_ZS || first == '\t') && utf8_length(text) == 1;
    letter->is_space = is_blank || (names_space && !has_ink);
    if (letter->is_space)
        return;
    if (!text_is_known(text) || names_space)
        letter->doubt = DOUBT_UNKNOWN_CHARACTER;
    else if (handedness(glyph) > 0 && !letter->is_hidden)
        letter->doubt = DOUBT_ORDER;
    else if (glyph->flags & PDF_GLYPH_CLIPPED)
        letter->doubt = "word cut by the PDF";
    add_plain_text(&letter->text, text_is_known(text) ? as_it_looks(text, glyph) : UTF8_REPLACEMENT);
}

static ocrprep_status read_glyphs(const pdf_contents *contents, float scale, pdf_letters *letters, ocrprep_error *error)
{
    for (size_t i = 0, run; i < contents->glyph_count; i += MAX(run, 1)) {
        const pdf_glyph *glyph = &contents->glyphs[i];
        run = run_with_actual_text(contents, i);
        pdf_letter letter = {place_cell(glyph, scale), .font = glyph->font};
        letter.is_hidden = glyph->flags & PDF_GLYPH_INVISIBLE;
        letter.is_machine_read = glyph->flags & (PDF_GLYPH_INVISIBLE | PDF_GLYPH_TRACED);
        oriented_box ink = place_ink(glyph, scale);
        pdf_glyph whole = *glyph;
        for (size_t k = 1; k < run; k++) {
            oriented_box next_cell = place_cell(glyph + k, scale), next_ink = place_ink(glyph + k, scale);
            bounds own = box_extent(&letter.cell), next = box_extent_of(&letter.cell, &next_cell);
            if (glyph[k].advance > 0)
                letter.cell = box_with_extent(&letter.cell, (bounds){fminf(own.left, next.left), own.top,
                                                                     fmaxf(own.right, next.right), own.bottom});
            box_grow_to_hold(&ink, &next_ink);
            whole.flags = (whole.flags & (glyph[k].flags | ~PDF_GLYPH_BLANK)) | (glyph[k].flags & PDF_GLYPH_CLIPPED);
        }
        if (!is_placed(&letter.cell) || !is_placed(&ink))
            continue;
        give_text(&letter, run ? contents->bytes + glyph->actual_text : judge_glyph(contents, glyph, &letter), &whole);
        letter.box = letter.cell;
        if (!(whole.flags & PDF_GLYPH_BLANK) || letter.is_hidden)
            box_grow_to_hold(&letter.box, &ink);
        letter.ink = ink;
        letters->items[letters->count++] = letter;
        TRY(buffer_status(&letter.text, error));
    }
    return OCRPREP_OK;
}

typedef struct letter_place {
    float x;
    size_t index;
} letter_place;

static int compare_places(const void *a, const void *b)
{
    const letter_place *first = a, *second = b;
    return first->x != second->x ? ORDER(first->x, second->x) : ORDER(first->index, second->index);
}

static bool is_repeat(const pdf_letter *a, const pdf_letter *b)
{
    float distance = hypotf(a->cell.centre.x - b->cell.centre.x, a->cell.centre.y - b->cell.centre.y);
    return distance < fminf(SAME_PLACE * a->cell.height, fmaxf(a->cell.length / 2, 0.01F)) && a->text.size &&
           strcmp(a->text.data, buffer_text(&b->text)) == 0;
}

/* Of letters that are drawn on top of each other, the first visible one stays. The others lose their text. */
static ocrprep_status drop_repeats(pdf_letters *letters, ocrprep_error *error)
{
    letter_place *places = alloc_array(letters->count, sizeof *places);
    if (!places)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < letters->count; i++)
        places[i] = (letter_place){letters->items[i].cell.centre.x, i};
    qsort(places, letters->count, sizeof *places, compare_places);
    for (size_t i = 0; i < letters->count; i++) {
        pdf_letter *letter = &letters->items[places[i].index];
        float limit = places[i].x + SAME_PLACE * letter->cell.height;
        for (size_t k = i + 1; k < MIN(letters->count, i + MOST_NEIGHBOURS) && places[k].x < limit; k++) {
            pdf_letter *other = &letters->items[places[k].index];
            if (!is_repeat(letter, other))
                continue;
            bool stays = letter->is_hidden != other->is_hidden ? other->is_hidden : letter < other;
            if (letter->is_hidden == other->is_hidden)
                box_grow_to_hold(stays ? &letter->box : &other->box, stays ? &other->box : &letter->box);
            buffer_free(stays ? &other->text : &letter->text);
        }
    }
    free(places);
    return OCRPREP_OK;
}

static void remove_empty_letters(pdf_letters *letters)
{
    size_t kept = 0;
    for (size_t i = 0; i < letters->count; i++)
        if (letters->items[i].is_space || letters->items[i].text.data)
            letters->items[kept++] = letters->items[i];
    letters->count = kept;
}

/* The next letter may stand on either side, since some programs draw right-to-left text in its logical order. Scripts
 * with no spaces can be cut anywhere, so there each letter is a word. */
static bool continues_word(const pdf_letter *last, const pdf_letter *next)
{
    bounds extent = box_extent_of(&last->cell, &next->cell);
    float gap = fmaxf(extent.left, -extent.right) - last->cell.length / 2,
          em = fmaxf(last->cell.height, next->cell.height);
    return !last->is_space && last->is_hidden == next->is_hidden && dot(last->cell.axis, next->cell.axis) > 0.99F &&
           gap < WORD_GAP * em && fabsf(extent.top + extent.bottom) < 1.4F * em &&
           (last->is_hidden || !(letter_is_wide(last) || letter_is_wide(next)));
}

static ocrprep_status find_words(pdf_letters *letters, ocrprep_error *error)
{
    letters->word_starts = alloc_array(letters->count + 1, sizeof *letters->word_starts);
    letters->word_boxes = alloc_array(letters->count, sizeof *letters->word_boxes);
    if (!letters->word_starts || !letters->word_boxes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < letters->count; i++) {
        const pdf_letter *letter = &letters->items[i];
        if (letter->is_space)
            continue;
        if (i > 0 && continues_word(letter - 1, letter)) {
            box_grow_to_hold(&letters->word_boxes[letters->word_count - 1], &letter->box);
        } else {
            letters->word_starts[letters->word_count] = i;
            letters->word_boxes[letters->word_count++] = letter->box;
        }
    }
    letters->word_starts[letters->word_count] = letters->count;
    return OCRPREP_OK;
}

ocrprep_status pdf_letters_make(const pdf_contents *contents, float scale, pdf_letters *letters, ocrprep_error *error)
{
    letters->items = alloc_array(contents->glyph_count, sizeof *letters->items);
    if (!letters->items)
        return FAIL_MEMORY(error);
    TRY(read_glyphs(contents, scale, letters, error));
    TRY(drop_repeats(letters, error));
    TRY(attach_marks(letters, error));
    remove_empty_letters(letters);
    return find_words(letters, error);
}

void pdf_letters_free(pdf_letters *letters)
{
    for (size_t i = 0; i < letters->count; i++)
        buffer_free(&letters->items[i].text);
    free(letters->items);
    free(letters->word_starts);
    free(letters->word_boxes);
}
