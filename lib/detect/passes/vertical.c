/* Gives one box to each column of upright characters, as Chinese and Japanese are often set. The network sees rows,
 * lone characters or sideways lines there; the ink shows squares that follow closely downwards, with clear ground on
 * both sides. One column may be short or mostly kana, so those that stand side by side are gathered in a block and
 * judged together. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"
#include "detect/ink/column.h"
#include "detect/layout/axis.h"

/* In character sizes. */
#define FARTHEST 64
#define LEAST_CHARACTERS 4
#define WIDEST_LEADING 1.6f /* between two columns of a block */

/* Shares of a column's length. */
#define LEAST_INKED 0.6f
#define CLOSELY_INKED 0.74f /* leaving out its wide gaps */
#define LEAST_SQUARES 0.35f

#define LEAST_STROKES 1.6f /* that a line down a column crosses in each character */
#define LEAST_UPRIGHT 1.5f /* likewise, a line across it */
#define LEAST_PARTS 1.2f   /* the marks in a square; a letter is one */

/* What chance may add to a measure of one character. More characters leave less to it. */
#define DOUBT 0.7f
#define STROKES_DOUBT 1.1f /* of the ratio of level to upright strokes */

#define UPRIGHT 0.99f       /* a cosine */
#define INK_IN_BOX 0.8f     /* the share of the network's box that its ink takes */
#define WIDEST_SQUARE 1.35f /* the length over the height of a box that may be one character */
#define NARROWEST_SQUARE 0.7f
#define COVERED 0.3f   /* the share of a box that must lie on columns for them to replace it */
#define MOST_MISSES 12 /* after which the page is taken to lie sideways, and its other lines are not read */

typedef struct column_list {
    ink_column *items;
    size_t count, capacity;
} column_list;

typedef struct column_search {
    column_reader reader;
    column_list tried; /* the columns of every block so far, whether it passed or not */
    int misses;        /* sideways lines that proved to be just that, since the last block */
} column_search;

static bool runs_down(const text_box *text)
{
    return fabsf(text->box.axis.y) > UPRIGHT;
}

static bool is_seen_upright(const text_box *text)
{
    return !runs_down(text) || text->letters_across;
}

/* The size of the one character that the box may be, or of those that it stacks; 0 if it is neither. */
static float character_size(const text_box *text)
{
    if (is_curved(text))
        return 0;
    if (runs_down(text))
        return text->box.height * (text->is_clean ? 1 : INK_IN_BOX);
    bool is_square =
        text->box.length < WIDEST_SQUARE * text->box.height && text->box.length > NARROWEST_SQUARE * text->box.height;
    bool is_stack = text->box.height > 2 * text->box.length;
    return text->box.axis.x > UPRIGHT && (is_square || is_stack) ? text->box.length * (text->is_clean ? 1 : INK_IN_BOX)
                                                                 : 0;
}

/* Digits or initials in a table's column, and the letters of a sideways word, are not square or have fewer strokes. */
static bool is_of_characters(const column_measures *sum)
{
    return sum->inked > LEAST_INKED * sum->whole && sum->inked > CLOSELY_INKED * sum->close &&
           sum->squares > LEAST_SQUARES * sum->inked && sum->level_strokes > LEAST_STROKES * sum->inked &&
           sum->parts > LEAST_PARTS * sum->squares;
}

static bool may_start_block(const ink_column *column, float size)
{
    return column->box.height > 0.8f * size && column->box.length > (LEAST_CHARACTERS - 0.5f) * column->box.height &&
           is_of_characters(&column->measures);
}

static bool was_tried(const column_search *search, ocrprep_point point)
{
    for (size_t i = 0; i < search->tried.count; i++)
        if (box_contains(&search->tried.items[i].box, point))
            return true;
    return false;
}

static ocrprep_status add_column(column_search *search, ink_column *column, ocrprep_error *error)
{
    TRY(column_measure_upright_strokes(&search->reader, column, error));
    ink_column *added = LIST_ADD(&search->tried);
    if (!added)
        return FAIL_MEMORY(error);
    *added = *column;
    return OCRPREP_OK;
}

/* Adds the column beside this box, on side 1 or -1 of its frame. */
static ocrprep_status add_beside(column_search *search, oriented_box from, int side, float size, ocrprep_error *error)
{
    column_reader *reader = &search->reader;
    float middle = from.height / 2 + (WIDEST_LEADING + 1) * size / 2;
    oriented_box beside = {box_to_page(&from, 0, side * middle), from.axis, from.length,
                           (WIDEST_LEADING + 0.8f) * size};
    TRY(marks_find(reader->page, &beside, box_extent(&beside), size, &reader->tones, &reader->marks, error));
    float edge = INFINITY, along = 0;
    for (const ink_mark *mark = reader->marks.items; mark < reader->marks.items + reader->marks.count; mark++) {
        float near = side > 0 ? mark->area.top : -mark->area.bottom;
        if (near < edge && fmaxf(mark_width(mark), mark_height(mark)) > size / 4) {
            edge = near;
            along = mark_centre(mark).x;
        }
    }
    if (edge == INFINITY)
        return OCRPREP_OK;
    oriented_box start = {box_to_page(&beside, along, side * (edge + size / 2)), from.axis, size, size};
    if (was_tried(search, start.centre))
        return OCRPREP_OK;
    ink_column column;
    TRY(column_follow(reader, &start, FARTHEST, &column, error));
    return column.box.height > 0.7f * size && !was_tried(search, column.box.centre) ? add_column(search, &column, error)
                                                                                    : OCRPREP_OK;
}

/* Adds the block that the seed lies in, if any, to those that were tried. */
static ocrprep_status gather_block(column_search *search, const text_box *seed, float size, ocrprep_error *error)
{
    ocrprep_point down = runs_down(seed) ? seed->box.axis : quarter_turned(seed->box.axis);
    oriented_box start = {seed->box.centre, down.y > 0 ? down : (ocrprep_point){-down.x, -down.y}, size, size};
    search->reader.tones = seed->tones;
    /* Most seeds fail on their nearest neighbours, which are cheap to read. */
    static const float reaches[] = {LEAST_CHARACTERS, 3 * LEAST_CHARACTERS, FARTHEST};
    ink_column column;
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        TRY(column_follow(&search->reader, &start, reaches[i], &column, error));
        if (!may_start_block(&column, start.height))
            return OCRPREP_OK;
        start.centre = box_to_page(&start, 0, box_from_page(&start, column.box.centre).y);
        start.height = column.box.height;
    }
    size_t first = search->tried.count;
    TRY(add_column(search, &column, error));
    for (size_t i = first; i < search->tried.count; i++)
        for (int side = -1; side <= 1; side += 2)
            TRY(add_beside(search, search->tried.items[i].box, side, start.height, error));
    return OCRPREP_OK;
}

static column_measures sum_of(const ink_column *columns, size_t count)
{
    column_measures sum = {0};
    for (const ink_column *column = columns; column < columns + count; column++) {
        sum.whole += column->measures.whole;
        sum.close += column->measures.close;
        sum.inked += column->measures.inked;
        sum.squares += column->measures.squares;
        sum.parts += column->measures.parts;
        sum.level_strokes += column->measures.level_strokes;
        sum.upright_strokes += column->measures.upright_strokes;
    }
    return sum;
}

/* Level text on a sideways page makes the same squares. But characters have more level strokes than upright ones, and
 * where they are too few to tell by that, the network has the benefit of the doubt. */
static bool is_vertical_text(const ink_column *columns, size_t count, const text_box *seed)
{
    column_measures sum = sum_of(columns, count);
    float characters = sum.whole / columns->box.height;
    bool seen_upright = is_seen_upright(seed);
    float least_ratio = 1 + (seen_upright ? -STROKES_DOUBT : STROKES_DOUBT) / characters;
    /* Sideways capitals that are broken into parts still have few strokes along their line. */
    float least_upright = seen_upright ? 0 : LEAST_UPRIGHT + DOUBT / sqrtf(characters);
    return is_of_characters(&sum) && sum.squares > (LEAST_SQUARES + DOUBT / sqrtf(characters)) * sum.inked &&
           sum.upright_strokes > least_upright * sum.inked && sum.level_strokes > least_ratio * sum.upright_strokes;
}

static ocrprep_status find_block(column_search *search, text_page *page, text_box seed, ocrprep_error *error)
{
    size_t first = search->tried.count;
    float size = character_size(&seed);
    if (size == 0 || was_tried(search, seed.box.centre))
        return OCRPREP_OK;
    if (!is_seen_upright(&seed) && search->misses++ >= MOST_MISSES)
        return OCRPREP_OK;
    TRY(gather_block(search, &seed, size, error));
    if (search->tried.count == first ||
        !is_vertical_text(search->tried.items + first, search->tried.count - first, &seed))
        return OCRPREP_OK;
    search->misses = 0;
    for (size_t i = first; i < search->tried.count; i++) {
        oriented_box box = search->tried.items[i].box;
        text_box found = {
            .box = {box.centre, {box.axis.y, -box.axis.x}, box.height, box.length},
            .height = box.height,
            .score = seed.score,
            .flags = REGION_VERTICAL,
            .tones = seed.tones,
        };
        TRY(add_ink_box(page, &page->boxes, &found, error));
    }
    return OCRPREP_OK;
}

/* Removes what the network made of the columns: any box that lies mostly on them, or between them. */
static void remove_covered(text_boxes *boxes, size_t first_column)
{
    for (text_box *text = boxes->items; text < boxes->items + first_column; text++) {
        float covered = 0;
        for (const text_box *each = boxes->items + first_column; each < boxes->items + boxes->count; each++) {
            oriented_box wide = box_grown(&each->box, each->height / 4, each->height / 4);
            covered += box_overlap(&text->box, &wide);
        }
        if (covered > COVERED * box_area(&text->box))
            text->state = BOX_REMOVED;
    }
}

ocrprep_status find_vertical_columns(text_page *page, ocrprep_error *error)
{
    size_t count = page->boxes.count;
    column_search search = {{page->pixels}};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        status = find_block(&search, page, page->boxes.items[i], error);
    free(search.reader.marks.items);
    free(search.tried.items);
    remove_covered(&page->boxes, count);
    return status;
}
