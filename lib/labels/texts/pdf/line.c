#include "labels/texts/pdf/line.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "geometry/region_box.h"
#include "labels/texts/ink_map.h"
#include "labels/texts/pdf/characters.h"

/* All in ems. */
#define LEAST_SPACE 0.04F   /* a space that is drawn, and then taken back to less than this, is not seen */
#define WIDE_GAP 0.45F      /* between Chinese or Japanese characters, which justifying moves apart */
#define MOST_TRACKING 0.45F /* the space between the letters of a spaced-out heading */
#define SCRIPT_SIZE 0.85F   /* a superscript or a subscript is smaller than this */
#define SCRIPT_GAP 0.08F    /* and TeX leaves this much room after it */
#define MOST_KERNING 0.25F
#define SHIFT 0.12F    /* of a baseline; TeX lowers a subscript by 0.15 */
#define NEXT_ROW 0.85F /* from a subscript to a superscript is up to 0.7 */

#define LEAST_TRACKED_LETTERS 4

static int compare_middles(const void *a, const void *b)
{
    const line_letter *first = a, *second = b;
    float gap = first->start + first->end - second->start - second->end;
    return gap != 0 ? ORDER(gap, 0) : ORDER(first->letter, second->letter);
}

static line_letter place_letter(const oriented_box *frame, const pdf_letter *letter, bool follows_axis)
{
    float middle = box_from_page(frame, letter->cell.centre).x;
    float half =
        follows_axis ? letter->cell.length / 2 * fabsf(dot(frame->axis, letter->cell.axis)) : letter->cell.height / 2;
    return (line_letter){letter, middle - half, middle + half};
}

static float em_between(const line_letter *next)
{
    return fmaxf(next[-1].letter->cell.height, next->letter->cell.height);
}

/* From the letter before, in ems. */
static float gap_before(const line_letter *next)
{
    return (next->start - next[-1].end) / em_between(next);
}

static bool is_alphabetic(const line_letter *item)
{
    utf8proc_category_t category = utf8proc_category(first_character(item->letter->text.data));
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL;
}

/* The gap that stands between the letters of every word, in a line that is spaced out: the least, kerning aside. */
static float find_tracking(const pdf_line *line)
{
    size_t count = 0, tight = 0;
    float sum = 0;
    for (size_t i = 1; i < line->count; i++) {
        const line_letter *next = &line->items[i];
        if (!is_alphabetic(next) || !is_alphabetic(next - 1) || next->separator || gap_before(next) > MOST_TRACKING)
            continue;
        count++;
        tight += gap_before(next) < LEAST_SPACE;
        sum += gap_before(next);
    }
    return count >= LEAST_TRACKED_LETTERS && 5 * tight <= count ? sum / (float)count : 0;
}

static bool is_between_arabic(const line_letter *next)
{
    return is_arabic_letter(first_character(next[-1].letter->text.data)) &&
           is_arabic_letter(first_character(next->letter->text.data));
}

/* Persian parts the letters inside a word with a character that draws nothing, and that PDFs leave out. */
static bool is_left_unjoined(const pdf_letter *left, const pdf_letter *right)
{
    float gap = box_extent_of(&left->ink, &right->ink).left - left->ink.length / 2;
    return gap > LEAST_SPACE * left->cell.height && letters_would_join(right->text.data, left->text.data);
}

/* Many PDFs draw no spaces, and only leave gaps. */
static void find_spaces(pdf_line *line)
{
    float tracking = find_tracking(line);
    for (size_t i = 1; i < line->count; i++) {
        line_letter *next = &line->items[i];
        float widest = letter_is_wide(next->letter) && letter_is_wide(next[-1].letter) ? WIDE_GAP : WORD_GAP;
        if (next[-1].letter->cell.height < SCRIPT_SIZE * next->letter->cell.height)
            widest += SCRIPT_GAP;
        /* Arabic letters show a space by their forms, however tightly they are kerned. */
        if (gap_before(next) < LEAST_SPACE && !next->letter->is_hidden && !is_between_arabic(next))
            next->separator = 0;
        if (gap_before(next) > tracking + widest)
            next->separator = ' ';
        if (!next->separator && is_left_unjoined(next[-1].letter, next->letter))
            next->separator = ZERO_WIDTH_NON_JOINER;
    }
}

static void note_drawn_space(pdf_line *line, line_letter space)
{
    size_t low = 0, high = line->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_middles(&line->items[middle], &space) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0 && low < line->count && space.end - space.start > LEAST_SPACE * space.letter->cell.height)
        line->items[low].separator = ' ';
}

/* Whether it is drawn over the letter before it. Cells alone may overlap, as those of Japanese punctuation do. */
static bool overlaps(const oriented_box *frame, const line_letter *item)
{
    if (item->letter->is_hidden && item[-1].letter->is_hidden)
        return gap_before(item) < -1;
    float narrower = fminf(item->end - item->start, item[-1].end - item[-1].start) / em_between(item);
    bounds before = box_extent_of(frame, &item[-1].letter->ink), own = box_extent_of(frame, &item->letter->ink);
    return -gap_before(item) > fmaxf(0.8F * narrower, MOST_KERNING) && 2 * before.right > own.left + own.right;
}

static const char *judge_letter(const pdf_line *line, ocrprep_view image, const oriented_box *frame,
                                const line_letter *item)
{
    const pdf_letter *letter = item->letter;
    unsigned flags = line->region->flags;
    if (letter->doubt)
        return letter->doubt;
    if (dot(frame->axis, letter->cell.axis) < (flags & (REGION_VERTICAL | REGION_CURVED) ? -0.1F : 0.7F))
        return DOUBT_ORDER;
    if (!letter->is_hidden && !has_ink(image, &letter->ink))
        return "word with no ink";
    return item > line->items && overlaps(frame, item) ? DOUBT_OVERLAP : NULL;
}

/* How far apart the highest and the lowest baseline are, in ems. A prime is drawn raised, but its text says so. */
static float baseline_spread(const pdf_line *line)
{
    const oriented_box *frame = &line->items[0].letter->cell;
    float highest = INFINITY, lowest = -INFINITY, em = 0;
    for (size_t i = 0; i < line->count; i++) {
        const pdf_letter *letter = line->items[i].letter;
        if (letter->is_machine_read || dot(frame->axis, letter->cell.axis) < 0.9999F)
            return 0;
        float baseline = box_from_page(frame, letter->cell.centre).y + (0.5F - CELL_DESCENT) * letter->cell.height;
        if (strcmp(letter->text.data, "′") == 0)
            continue;
        highest = fminf(highest, baseline);
        lowest = fmaxf(lowest, baseline);
        em = fmaxf(em, letter->cell.height);
    }
    return em > 0 ? (lowest - highest) / em : 0;
}

ocrprep_status pdf_line_make(pdf_line *line, ocrprep_view image, const pdf_letters *letters, const placed_word *words,
                             size_t count, ocrprep_error *error)
{
    const size_t *starts = letters->word_starts;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += starts[words[i].index + 1] - starts[words[i].index];
    line->items = alloc_array(total, sizeof *line->items);
    if (!line->items)
        return FAIL_MEMORY(error);

    /* The letters fill the array from its start, and the spaces from its end. */
    oriented_box frame = region_reading_box(line->region);
    bool is_column = line->region->flags & REGION_VERTICAL;
    size_t first_space = total;
    for (size_t i = 0; i < count; i++) {
        size_t first = line->count;
        for (size_t k = starts[words[i].index]; k < starts[words[i].index + 1]; k++) {
            const pdf_letter *letter = &letters->items[k];
            bool follows_axis = !is_column || dot(frame.axis, letter->cell.axis) > 0.7F;
            line_letter placed = place_letter(&frame, letter, follows_axis);
            if (!letter->is_space)
                line->items[line->count++] = placed;
            else if (fabsf(box_from_page(&frame, letter->cell.centre).y) < frame.height / 2)
                line->items[--first_space] = placed;
        }
        qsort(line->items + first, line->count - first, sizeof *line->items, compare_middles);
    }
    for (size_t i = first_space; i < total; i++)
        note_drawn_space(line, line->items[i]);
    find_spaces(line);

    for (size_t i = 0; i < line->count && !line->doubt; i++)
        line->doubt = judge_letter(line, image, &frame, &line->items[i]);
    float spread = is_column ? 0 : baseline_spread(line);
    line->is_raised_or_lowered = spread > SHIFT;
    if (spread > NEXT_ROW && !line->doubt)
        line->doubt = DOUBT_OVERLAP;
    return OCRPREP_OK;
}

/* A line's text in both orders. */
typedef struct spelling {
    buffer drawn, logical;
    size_t *owners; /* for each code point of `drawn`: the index of its letter, or of the letter after a separator */
    int *sources;   /* for each code point of `logical`: its index in `drawn` */
    bool is_sure;   /* of the logical order */
} spelling;

static ocrprep_status spell(const pdf_line *line, letter_counts page, spelling *text, ocrprep_error *error)
{
    size_t room = 0, count = 0;
    for (size_t i = 0; i < line->count; i++)
        room += 1 + line->items[i].letter->text.size;
    text->owners = alloc_array(room, sizeof *text->owners);
    text->sources = alloc_array(room, sizeof *text->sources);
    if (!text->owners || !text->sources)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < line->count; i++) {
        size_t start = text->drawn.size;
        if (line->items[i].separator)
            utf8_add(&text->drawn, line->items[i].separator);
        TRY(bidi_to_drawn(line->items[i].letter->text.data, page, &text->drawn, error));
        for (size_t left = utf8_length(text->drawn.data + start); left > 0; left--)
            text->owners[count++] = i;
    }
    TRY(bidi_to_logical(buffer_text(&text->drawn), page, &text->logical, &text->is_sure, text->sources, error));
    /* A line that starts with its full stop has been taken to run the wrong way. */
    const char *logical = buffer_text(&text->logical);
    text->is_sure &= !(bidi_has_right_to_left(logical) && strchr(".,:;!?", *logical));
    return OCRPREP_OK;
}

static ocrprep_status add_words(const pdf_line *line, const spelling *text, ocrprep_error *error)
{
    oriented_box frame = box_of_corners(line->region->points);
    const int *source = text->sources;
    for (const char *at = buffer_text(&text->logical); *at;) {
        const char *start = at;
        oriented_box box = line->items[text->owners[*source]].letter->box;
        for (; *at && *at != ' '; utf8_next(&at))
            box_grow_to_hold(&box, &line->items[text->owners[*source++]].letter->box);
        region_word *word = LIST_ADD(&line->region->words);
        if (!word || !(word->text = strndup(start, (size_t)(at - start))))
            return FAIL_MEMORY(error);
        word->text_score = NAN;
        box = box_with_extent(&frame, box_extent_of(&frame, &box));
        box_corners(&box, word->points);
        for (; *at == ' '; at++)
            source++;
    }
    region_round(line->region);
    return OCRPREP_OK;
}

ocrprep_status pdf_line_finish(const pdf_line *line, letter_counts page, bool with_words, ocrprep_error *error)
{
    if (line->is_raised_or_lowered)
        line->region->flags |= REGION_RAISED_OR_LOWERED;
    if (line->doubt)
        return region_give_doubt(line->region, line->doubt, error);
    const char *origin = ORIGIN_PDF;
    for (size_t i = 0; i < line->count; i++)
        origin = line->items[i].letter->is_machine_read ? ORIGIN_OCR_LAYER : origin;
    spelling text = {0};
    ocrprep_status status = spell(line, page, &text, error);
    if (status == OCRPREP_OK)
        status =
            region_give_text(line->region, text.is_sure ? text.logical.data : NULL, NAN, origin, DOUBT_ORDER, error);
    if (status == OCRPREP_OK && text.is_sure && with_words)
        status = add_words(line, &text, error);
    buffer_free(&text.drawn);
    buffer_free(&text.logical);
    free(text.owners);
    free(text.sources);
    return status;
}
