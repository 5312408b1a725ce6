/* Prose is rows of long lines, close under each other, most of which reach the same margin. Shorter or
 * ragged lines count too if they start in the middle of a sentence. */
#include "read/prose.h"

#include <math.h>

#include "core/memory.h"

/* Lengths are in line heights, of which a character takes about 0.4. */
#define LONG_LINE 8.0f
#define SHORT_LINE 4.0f   /* is enough in a note beside prose */
#define CELL_GAP 1.5f     /* a narrower gap in a row is a space between words */
#define MOST_LEADING 1.6f /* between the boxes of two lines of a paragraph, even if double-spaced */
#define SECTION_GAP 1.0f  /* of blank paper across both sides */
#define LEVEL 0.25f       /* rows whose middles are nearer than this are level with each other */

/* A gutter that could be spaces in line by chance must be this wide, between columns that differ by less than a share.
 */
#define LEAST_GUTTER 0.4f
#define SAME_WIDTH 0.05f

#define FULL 0.7f       /* of a line's length: how much of it the next one must match */
#define MOST_CELLS 0.6f /* the share of a side's rows that may have a short cell beside another */

/* What lies on one side of a gutter. */
typedef struct side {
    read_box *boxes; /* in rows */
    size_t count, rows;
    float width; /* of its longest line */
    size_t rows_with_cells;
    size_t long_rows, worded_rows; /* that have a line of LONG_LINE, or of SHORT_LINE, which is no number */
    size_t prose_rows;             /* that make a paragraph with the row above or below */
} side;

typedef struct row_facts {
    bounds longest; /* of its runs of words */
    bool goes_on;   /* that run does */
    bool has_cells;
} row_facts;

static float aspect_of(bounds area)
{
    return (area.right - area.left) / (area.bottom - area.top);
}

static row_facts measure_row(const read_box *boxes, size_t count)
{
    row_facts row = {{0, 0, 0, 1}};
    for (size_t first = 0, end; first < count; first = end) {
        bounds run = boxes[first].area;
        float numeric = 0; /* of its length */
        for (end = first; end < count && boxes[end].area.left - run.right < CELL_GAP * read_box_height(&boxes[end]);
             end++) {
            run.right = MAX(run.right, boxes[end].area.right);
            numeric += boxes[end].is_number ? boxes[end].area.right - boxes[end].area.left : 0;
        }
        end = MAX(end, first + 1); /* for a box with no area */
        bool is_number = 3 * numeric > run.right - run.left;
        row.has_cells |= end - first < count && (is_number || aspect_of(run) < SHORT_LINE);
        if (!is_number && aspect_of(run) > aspect_of(row.longest)) {
            row.longest = run;
            row.goes_on = boxes[first].goes_on;
        }
    }
    return row;
}

static bool continues_paragraph(const row_facts *upper, const row_facts *lower)
{
    bounds above = upper->longest, below = lower->longest;
    float shared = MIN(above.right, below.right) - MAX(above.left, below.left);
    float shorter = MIN(aspect_of(above), aspect_of(below));
    bool is_full = shorter >= LONG_LINE && shared >= FULL * MAX(above.right - above.left, below.right - below.left);
    bool runs_on = lower->goes_on && shorter >= SHORT_LINE && shared > 0;
    return (is_full || runs_on) && below.top - above.bottom < MOST_LEADING * (above.bottom - above.top);
}

static side measure_side(const read_box *boxes, gutter strip, bool is_right, read_box *scratch)
{
    side half = {scratch};
    for (size_t i = strip.first; i < strip.end; i++)
        if (boxes[i].is_right == is_right && !boxes[i].is_noise)
            half.boxes[half.count++] = boxes[i];
    order_by_rows(half.boxes, half.count);
    row_facts above = {{0, 0, 0, 1}};
    bool above_is_prose = false;
    for (size_t first = 0, end; first < half.count; first = end) {
        end = row_end(half.boxes, half.count, first);
        row_facts row = measure_row(half.boxes + first, end - first);
        bool continues = continues_paragraph(&above, &row);
        half.rows++;
        half.width = MAX(half.width, row.longest.right - row.longest.left);
        half.rows_with_cells += row.has_cells;
        half.long_rows += aspect_of(row.longest) >= LONG_LINE;
        half.worded_rows += aspect_of(row.longest) >= SHORT_LINE;
        half.prose_rows += continues ? 2 - above_is_prose : 0;
        above = row;
        above_is_prose = continues;
    }
    return half;
}

static void measure_sides(const read_box *boxes, gutter strip, read_box *scratch, side halves[2])
{
    halves[0] = measure_side(boxes, strip, false, scratch);
    halves[1] = measure_side(boxes, strip, true, scratch + halves[0].count);
}

static bool is_prose(const side *half)
{
    return half->prose_rows >= 2 && 5 * half->prose_rows >= 2 * half->rows &&
           half->rows_with_cells <= MOST_CELLS * half->rows;
}

static bool has_words(const side *half)
{
    return half->rows >= 2 && 5 * half->worded_rows >= 3 * half->rows &&
           half->rows_with_cells <= MOST_CELLS * half->rows;
}

/* The cells of a table are level with each other. A note, a caption or a side bar keeps its own spacing. */
static bool rows_are_level(const side *fewer, const side *more)
{
    size_t level = 0, other = 0;
    for (size_t i = 0; i < fewer->count; i = row_end(fewer->boxes, fewer->count, i)) {
        float middle = read_box_middle(&fewer->boxes[i]), reach = LEVEL * read_box_height(&fewer->boxes[i]);
        while (other < more->count && read_box_middle(&more->boxes[other]) < middle - reach)
            other = row_end(more->boxes, more->count, other);
        level += other < more->count && read_box_middle(&more->boxes[other]) < middle + reach;
    }
    return 3 * level >= 2 * fewer->rows;
}

/* The end of the section that starts at `first`: the next blank strip across both sides. */
static size_t section_end(const read_box *boxes, size_t first, size_t end)
{
    float bottom = boxes[first].area.bottom;
    size_t next = first + 1;
    for (; next < end && boxes[next].area.top - bottom < SECTION_GAP * read_box_height(&boxes[next]); next++)
        bottom = MAX(bottom, boxes[next].area.bottom);
    return next;
}

/* A running title, a page number, the next heading or a table may leave the gutter open, above or below the columns. */
static bool belongs_to_columns(const read_box *boxes, gutter section, read_box *scratch)
{
    side halves[2];
    measure_sides(boxes, section, scratch, halves);
    if (halves[0].rows == 0 || halves[1].rows == 0)
        return halves[0].rows + halves[1].rows > 1;
    if (halves[0].rows == 1 && halves[1].rows == 1)
        return halves[0].long_rows + halves[1].long_rows == 2;
    return halves[0].long_rows + halves[1].long_rows + halves[0].prose_rows + halves[1].prose_rows > 0 &&
           halves[0].worded_rows > 0 && halves[1].worded_rows > 0;
}

bool gutter_parts_prose(const read_box *boxes, gutter *strip, read_box *scratch)
{
    bool is_certain = strip->is_certain;
    if (!is_certain && strip->width < LEAST_GUTTER)
        return false;
    gutter kept = {strip->end, strip->end};
    for (gutter section = {strip->first}; section.first < strip->end; section.first = section.end) {
        section.end = section_end(boxes, section.first, strip->end);
        if (belongs_to_columns(boxes, section, scratch))
            kept = (gutter){MIN(kept.first, section.first), section.end};
    }
    *strip = kept;
    side halves[2];
    measure_sides(boxes, kept, scratch, halves);
    if (is_prose(&halves[0]) && is_prose(&halves[1]))
        return is_certain || fabsf(halves[0].width - halves[1].width) < SAME_WIDTH * halves[0].width;
    bool has_note = (is_prose(&halves[0]) && has_words(&halves[1])) || (has_words(&halves[0]) && is_prose(&halves[1]));
    int fewer = halves[1].rows < halves[0].rows;
    return is_certain && has_note && !rows_are_level(&halves[fewer], &halves[!fewer]);
}
