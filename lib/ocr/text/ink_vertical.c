/* Columns of upright characters, as Chinese and Japanese are often set. The network was not taught them, and sees rows
 * or lone characters there; the ink shows squares that follow closely downwards, with clear ground on both sides. */
#include "ocr/text/ink.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"

/* In character sizes. */
#define FARTHEST 64
#define READ_BESIDE 1.1f
#define HALF_WIDTH 0.72f /* within which a column's marks lie */
#define WIDEST_GAP 0.9f  /* as after a comma */
#define LEAST_CHARACTERS 4

#define LEAST_STROKES 1.6f /* that a line down the column crosses in each character */
#define PLAIN 0.8f

/* Marks are in a frame whose u runs down the column. */
typedef struct column {
    bounds extent;
    float inked;             /* the length that marks cover */
    float rim;               /* the sum of theirs */
    float unbroken, squares; /* the latest length of marks with no gap; the sum of those as long as a character */
    int mark_count;
    bool crossed; /* something runs out through its side */
} column;

/* The run of marks, with no wide gap, that passes u = 0. */
static column follow_column(const ink_marks *marks, float size)
{
    column run = {0};
    for (const ink_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        bounds area = mark->area;
        if (area.top > HALF_WIDTH * size || area.bottom < -HALF_WIDTH * size || mark->size < 0.003f * size * size)
            continue;
        if (run.mark_count > 0 && area.left - run.extent.right > WIDEST_GAP * size) {
            if (run.extent.right > 0)
                break;
            run = (column){0};
        }
        float reached = run.mark_count > 0 ? fmaxf(run.extent.right, area.left) : area.left;
        run.inked += fmaxf(area.right - reached, 0);
        float before = area.left > run.extent.right + 0.08f * size ? 0 : run.unbroken;
        run.unbroken = before + fmaxf(area.right - reached, 0);
        if (run.unbroken > 0.78f * size)
            run.squares += run.unbroken - (before > 0.78f * size ? before : 0);
        run.rim += mark->rim;
        run.extent = run.mark_count++ > 0 ? bounds_union(run.extent, area) : area;
        run.crossed |= area.top < -HALF_WIDTH * size || area.bottom > HALF_WIDTH * size;
    }
    return run;
}

/* Digits or initials in a table's column are not square, and have fewer strokes. */
static bool is_vertical_text(const column *run, float size)
{
    float length = run->extent.right - run->extent.left, width = run->extent.bottom - run->extent.top;
    return !run->crossed && run->extent.left < 0 && run->extent.right > 0 && width > 0.8f * size &&
           length > (LEAST_CHARACTERS - 0.5f) * width && run->inked > 0.72f * length && run->squares > 0.4f * length &&
           run->rim > LEAST_STROKES * length;
}

static bool runs_down(const text_box *text)
{
    return fabsf(text->box.axis.y) > 0.99f;
}

/* The size of the one character that the box may be, or of those that it stacks; 0 if it is neither. */
static float character_size(const text_box *text, bool among_columns)
{
    if (text->dropped || text->band.count > 0 || text->flags & REGION_VERTICAL)
        return 0;
    if (runs_down(text))
        return text->letters_across || among_columns ? text->box.height * (text->is_print ? 1 : 0.8f) : 0;
    bool is_square = text->box.length < 1.35f * text->box.height && text->box.length > 0.7f * text->box.height;
    bool is_stack = text->box.height > 2 * text->box.length;
    return text->box.axis.x > 0.99f && (is_square || is_stack) ? text->box.length * (text->is_print ? 1 : 0.8f) : 0;
}

static ocrprep_status find_column(ocrprep_view page, const text_box *seed, float size, ink_marks *marks,
                                  text_box *found, ocrprep_error *error)
{
    ocrprep_point axis = seed->box.axis;
    ocrprep_point down = runs_down(seed) ? axis : (ocrprep_point){-axis.y, axis.x};
    oriented_box frame = {seed->box.centre, down.y > 0 ? down : (ocrprep_point){-down.x, -down.y}, size, size};
    /* Most seeds fail on their nearest neighbours, which are cheap to read. */
    static const float reaches[] = {LEAST_CHARACTERS, FARTHEST};
    column run;
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        bounds strip = {-fminf(reaches[i] * size, frame.centre.y), -READ_BESIDE * size,
                        fminf(reaches[i] * size, page.height - frame.centre.y), READ_BESIDE * size};
        TRY(marks_find(page, &frame, strip, size, &seed->tones, marks, error));
        run = follow_column(marks, size);
        if (marks->plainness < PLAIN || !is_vertical_text(&run, size))
            return OCRPREP_OK;
    }
    oriented_box box = box_with_extent(&frame, run.extent);
    *found = (text_box){
        .box = {box.centre, {box.axis.y, -box.axis.x}, box.height, box.length},
        .height = box.height,
        .score = fmaxf(seed->score, INK_SCORE),
        .flags = REGION_VERTICAL,
        .tones = seed->tones,
        .is_print = true,
    };
    return OCRPREP_OK;
}

/* Drops what the network made of the columns: any box that lies mostly on them, or between them. */
static void drop_covered(text_boxes *boxes, size_t first_column)
{
    for (text_box *text = boxes->items; text < boxes->items + first_column; text++) {
        float covered = 0;
        for (const text_box *each = boxes->items + first_column; each < boxes->items + boxes->count; each++) {
            oriented_box wide = box_grown(&each->box, each->height / 4, each->height / 4);
            covered += box_overlap(&text->box, &wide);
        }
        text->dropped |= covered > 0.3f * box_area(&text->box);
    }
}

static bool is_in_column(const text_boxes *boxes, size_t first_column, ocrprep_point point)
{
    for (size_t i = first_column; i < boxes->count; i++)
        if (box_contains(&boxes->items[i].box, point))
            return true;
    return false;
}

ocrprep_status ink_find_vertical(ocrprep_view page, text_boxes *boxes, ocrprep_error *error)
{
    size_t count = boxes->count;
    ink_marks marks = {0};
    ocrprep_status status = OCRPREP_OK;
    /* One column shows that its neighbours are not sideways lines, so a second round follows it. */
    for (size_t i = 0; i < (boxes->count > count ? 2 : 1) * count && status == OCRPREP_OK; i++) {
        const text_box *seed = &boxes->items[i % count];
        float size = character_size(seed, i >= count);
        if (size == 0 || is_in_column(boxes, count, seed->box.centre))
            continue;
        text_box found = {0};
        status = find_column(page, seed, size, &marks, &found, error);
        if (status == OCRPREP_OK && found.flags)
            status = text_boxes_add(boxes, &found, error);
    }
    free(marks.items);
    drop_covered(boxes, count);
    text_boxes_sweep(boxes);
    return status;
}
