#include "read/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/level_boxes.h"
#include "geometry/region_box.h"
#include "read/addresses.h"
#include "read/prose.h"
#include "read/wording.h"

/* The cosine of the angle within which text runs as the page does. A stamp or a side note that does not comes last. */
#define SAME_WAY 0.8f

/* Lengths are in line heights. */
#define EXTRA_GAP 0.6f  /* between two rows, beyond that between their neighbours, ends a block */
#define LONE_GAP 0.3f   /* stands in for the neighbours', where there are none */
#define WIDEST_GAP 2.5f /* ends a block in any case */
#define INDENT 0.7f
#define LEAST_PARAGRAPH 12.0f /* the length of a line of a paragraph that can be indented */
#define CELL_GAP 0.8f         /* a wider gap in a row is printed as two spaces */

typedef struct text_row {
    bounds area;
    float height; /* of its longest box */
    bool has_cells;
    read_box *first, *end;
} text_row;

static text_row measure_row(read_box *first, read_box *end)
{
    text_row row = {first->area, .first = first, .end = end};
    float longest = -1;
    for (const read_box *box = first; box < end; box++) {
        row.has_cells |= box->area.left - row.area.right > CELL_GAP * read_box_height(box);
        row.area.right = MAX(row.area.right, box->area.right);
        if (box->area.right - box->area.left > longest) {
            longest = box->area.right - box->area.left;
            row.area.top = box->area.top;
            row.area.bottom = box->area.bottom;
            row.height = read_box_height(box);
        }
    }
    return row;
}

static float gap_above(const text_row *row)
{
    return row->area.top - row[-1].area.bottom;
}

/* A long line that is set in from those above and below, after one that falls short or is as long. */
static bool is_indented(const text_row *rows, size_t count, size_t i)
{
    if (i + 1 == count || rows[i].has_cells)
        return false;
    bounds above = rows[i - 1].area, own = rows[i].area, below = rows[i + 1].area;
    float step = INDENT * rows[i].height;
    return own.right - own.left > LEAST_PARAGRAPH * rows[i].height && own.left > MAX(above.left, below.left) + step &&
           fabsf(above.left - below.left) < step && own.right > MAX(above.right, below.right) - 3 * step &&
           above.right < own.right + step && own.left < below.left + 6 * step;
}

/* `usual` is the gap between most of the column's rows. A table may be spaced more widely than that. */
static bool starts_block(const text_row *rows, size_t count, size_t i, float usual)
{
    float height = MIN(rows[i - 1].height, rows[i].height), gap = gap_above(&rows[i]);
    float nearby = MIN(i > 1 ? gap_above(&rows[i - 1]) : INFINITY, i + 1 < count ? gap_above(&rows[i + 1]) : INFINITY);
    bool is_table = rows[i - 1].has_cells && rows[i].has_cells;
    float expected = isinf(nearby) ? LONE_GAP * height : is_table ? MAX(nearby, usual) : MIN(nearby, usual);
    return gap > expected + EXTRA_GAP * height || gap > WIDEST_GAP * height || is_indented(rows, count, i);
}

typedef struct layout {
    ocrprep_page *page;
    int blocks;     /* so far */
    text_row *rows; /* these two have room for every region */
    float *gaps;
} layout;

static void number_column(layout *work, read_box *boxes, size_t box_count)
{
    size_t count = 0;
    for (size_t first = 0, end; first < box_count; first = end) {
        end = row_end(boxes, box_count, first);
        work->rows[count] = measure_row(boxes + first, boxes + end);
        if (count++ > 0)
            work->gaps[count - 2] = gap_above(&work->rows[count - 1]);
    }
    qsort(work->gaps, count - 1, sizeof *work->gaps, compare_floats);
    int row = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_new = i == 0 || starts_block(work->rows, count, i, work->gaps[(count - 2) / 3]);
        work->blocks += is_new;
        row = is_new ? 1 : row + 1;
        for (const read_box *box = work->rows[i].first; box < work->rows[i].end; box++) {
            work->page->regions.items[box->id].block = work->blocks;
            work->page->regions.items[box->id].row = row;
        }
    }
}

/* Moves the boxes that run as most do to the front, and returns how many they are. */
static size_t gather_same_way(const ocrprep_page *page, read_box *boxes, size_t count)
{
    ocrprep_point direction = main_axis(page, boxes, count);
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        oriented_box box = region_reading_box(&page->regions.items[boxes[i].id]);
        /* Which way a lone character runs is a guess, so it stays where it stands. */
        if (dot(box.axis, direction) >= SAME_WAY || box.length < 2 * box.height) {
            read_box moved = boxes[i];
            boxes[i] = boxes[gathered];
            boxes[gathered++] = moved;
        }
    }
    return gathered > 0 ? gathered : count;
}

static bool is_shown(const ocrprep_region *region)
{
    return region->text && region->text[0] && !region->skipped;
}

static bool gutter_parts_blocks(const read_box *boxes, gutter *strip, read_box *scratch)
{
    const gutter whole = *strip;
    if (gutter_parts_prose(boxes, strip, scratch))
        return true;
    *strip = whole;
    return gutter_parts_addresses(boxes, strip, scratch);
}

static ocrprep_status lay_out(layout *work, read_box *boxes, ocrprep_error *error)
{
    const ocrprep_page *page = work->page;
    size_t kept = list_boxes(page, boxes);
    for (read_box *box = boxes; box < boxes + kept; box++) {
        const ocrprep_region *region = &page->regions.items[box->id];
        box->is_noise = region->doubt && strcmp(region->doubt, DOUBT_BLANK) == 0;
        box->wording = wording_of(region->text);
    }
    for (size_t left = kept, count; left > 0; boxes += count, left -= count) {
        count = gather_same_way(page, boxes, left);
        TRY(level_boxes(page, boxes, count, error));
        TRY(order_by_columns(boxes, count, gutter_parts_blocks, error));
        for (size_t first = 0, end; first < count; first = end) {
            for (end = first + 1; end < count && !boxes[end].starts_column;)
                end++;
            number_column(work, boxes + first, end - first);
        }
    }
    return OCRPREP_OK;
}

ocrprep_status layout_page(ocrprep_page *page, bool sort, ocrprep_error *error)
{
    size_t count = page->regions.count;
    layout work = {page, 0, alloc_array(count, sizeof(text_row)), alloc_array(count, sizeof(float))};
    read_box *boxes = alloc_array(count, sizeof *boxes);
    ocrprep_status status = work.rows && work.gaps && boxes ? lay_out(&work, boxes, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && sort)
        status = page_sort_regions(page, boxes, error);
    free(work.rows);
    free(work.gaps);
    free(boxes);
    return status;
}

static const char *separator(const ocrprep_region *before, const ocrprep_region *region)
{
    if (before->block != region->block)
        return "\n\n";
    if (before->row != region->row || region->row == 0)
        return "\n";
    oriented_box left = region_reading_box(before), right = region_reading_box(region);
    float gap = fabsf(box_from_page(&left, right.centre).x) - (left.length + right.length) / 2;
    return gap > CELL_GAP * MIN(left.height, right.height) ? "  " : " ";
}

void layout_add_text(const ocrprep_page *page, buffer *text)
{
    const ocrprep_region *before = NULL;
    for (const ocrprep_region *region = page->regions.items; region < page->regions.items + page->regions.count;
         region++) {
        if (!is_shown(region))
            continue;
        buffer_add_text(text, before ? separator(before, region) : "");
        buffer_add_text(text, region->text);
        before = region;
    }
    buffer_add_text(text, before ? "\n" : "");
}
